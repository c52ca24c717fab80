# MANYVIEW_CLI and MANYVIEW_PYTHON name the other two front ends.

as_floats <- function(x) readBin(writeBin(as.double(x), raw(), 4), "double", length(x), 4)

expect_same <- function(ours, theirs, task) {
  numbers <- intersect(names(ours)[vapply(ours, is.numeric, TRUE)], names(theirs))
  expect_gt(length(numbers), 0)
  for (name in numbers) {
    expect_identical(as_floats(ours[[name]]), as_floats(theirs[[name]]), info = paste(task, name))
  }
}

test_that("R, Python and the command line give identical answers for every task", {
  programs <- Sys.getenv(c("MANYVIEW_CLI", "MANYVIEW_PYTHON"))
  skip_if(!all(nzchar(programs)), "the other front ends are not named")
  script <- normalizePath("front_ends.py")
  dir.create(folder <- tempfile())
  home <- setwd(folder)
  on.exit(setwd(home))
  cohort <- made_up()
  views <- cohort$views
  y <- cohort$class
  for (name in names(views)) write.csv(views[[name]], paste0(name, ".csv"))
  write.csv(as.data.frame(cohort[-1]), "known.csv")

  classifier <- mv_train(views, y, seed = 0)
  mv_save(classifier, "from-r")
  ours <- list(
    classify = predict(classifier, views),
    regress = predict(mv_train(views, cohort$dose, seed = 0), views),
    survival = predict(mv_train(views, as_surv(cohort), seed = 0), views),
    evaluate = mv_evaluate(views, y, repeats = 1, seed = 0)$predictions,
    explain = mv_explain(classifier, views, y)$columns,
    audit = mv_audit(views, y, seed = 0)$samples,
    embed = fitted(mv_embed(views, seed = 0)),
    cluster = fitted(mv_cluster(views, 3, seed = 0)),
    factors = fitted(mv_factors(views, seed = 0)),
    impute = fitted(mv_impute(views, seed = 0))$clinic,
    load = predict(classifier, views)
  )
  classes <- "--labels known.csv:class"
  calls <- list(
    classify = c(paste("train -o model", classes), "predict model -o out.csv"),
    regress = c("train -o m --task regress --labels known.csv:dose", "predict m -o out.csv"),
    survival = c(
      "train -o m --task survival --labels known.csv:time --event known.csv:event",
      "predict m -o out.csv"
    ),
    evaluate = paste("evaluate --repeats 1 -o scores.txt --predictions out.csv", classes),
    explain = paste("explain model -o out.csv", classes),
    audit = paste("audit -o out.csv", classes),
    embed = "embed -o out.csv", cluster = "cluster -k 3 -o out.csv", factors = "factors -o out.csv",
    impute = "impute -o filled", load = "predict from-r -o out.csv"
  )
  expect_identical(system2(programs[2], script), 0L)
  for (task in names(ours)) {
    for (call in calls[[task]]) {
      expect_identical(system2(programs[1], c(call, "rna.csv clinic.csv -q"), stdout = FALSE), 0L)
    }
    file <- if (task == "impute") "filled/clinic.csv" else "out.csv"
    printed <- read.csv(file, check.names = FALSE)
    if (task == "explain") printed <- printed[printed$class == "" & printed$column != "", ]
    expect_same(ours[[task]], printed, task)
    expect_same(ours[[task]], read.csv(paste0("python-", task, ".csv"), check.names = FALSE), task)
  }
})
