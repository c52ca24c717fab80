cohort <- made_up()
views <- cohort$views

expect_drawn <- function(result) {
  skip_if_not_installed("ggplot2")
  expect_gt(length(result$charts), 1)
  for (chart in names(result$charts)) {
    built <- ggplot2::ggplot_build(ggplot2::autoplot(result, chart))
    expect_identical(nrow(built$data[[length(built$data)]]), nrow(result$charts[[chart]]))
  }
}

test_that("an evaluation is data frames, a page and charts", {
  result <- mv_evaluate(views, cohort$class, baseline = "clinic", repeats = 1, experts = "linear")
  held <- result$predictions
  expect_equal(summary(result)["accuracy", "value"], mean(held$label == cohort$class[held$id]))
  expect_identical(sum(result$confusion), 90)
  expect_identical(result$views$name, names(views))
  expect_true(all(c("value", "lower") %in% names(result$baseline$gain)))
  expect_output(print(result), "Do the other views add to clinic?")
  shown <- NULL
  old <- options(viewer = function(file) shown <<- readLines(file))
  mv_report(result, open = TRUE)
  options(old)
  expect_match(shown[1], "DOCTYPE")
  expect_drawn(result)
})

test_that("hazard ratios and the log-rank test agree with the survival package", {
  skip_if_not_installed("survival")
  outcome <- as_surv(cohort)
  model <- mv_train(views, outcome)
  markers <- summary(mv_explain(model, views, outcome, adjust = data.frame(dose = cohort$dose)))
  marker <- markers[markers$view == "rna", ][1, ]
  gene <- scale(views$rna[, marker$column])
  fit <- survival::coxph(outcome ~ gene + cohort$dose, ties = "breslow")
  expect_equal(marker$effect, coef(fit)[[1]], tolerance = 1e-3)
  expect_equal(marker$standard_error, sqrt(vcov(fit)[1, 1]), tolerance = 1e-3)

  clusters <- mv_cluster(views, 3)
  result <- mv_explore(clusters, views, survival = outcome)
  test <- survival::survdiff(outcome ~ predict(clusters, views)$cluster)
  expected <- pchisq(test$chisq, 2, lower.tail = FALSE)
  expect_equal(log(summary(result)$q_value), log(expected), tolerance = 1e-4)
  expect_drawn(result)
})

test_that("an audit names a wrong label", {
  result <- mv_audit(views, replace(cohort$class, "s3", "high"))
  expect_identical(rownames(result$samples)[result$samples$label_doubt > 0.5], "s3")
  expect_output(print(result), "'s3'")
  expect_drawn(result)
})

test_that("factors and clusters have their tables", {
  factors <- mv_factors(views)
  expect_identical(names(summary(factors)), c("rna", "clinic", "stability"))
  expect_true("stage=II" %in% coef(factors)$column)
  expect_drawn(mv_explore(factors, views, data.frame(dose = cohort$dose)))
  expect_gt(summary(mv_evaluate_clusters(views, y = cohort$class))["accuracy", "value"], 0.9)
  expect_warning(none <- mv_factors(matrix(rnorm(600), 60)), "no factor")
  expect_identical(dim(fitted(none)), c(60L, 0L))
  expect_identical(nrow(summary(none)), 0L)
})
