cohort <- made_up()
views <- cohort$views

test_that("a factor keeps its levels, and samples are joined by name", {
  model <- mv_train(views, rev(cohort$class), seed = 0)
  answers <- predict(model, list(clinic = views$clinic[5:1, 4:1], rna = views$rna))
  expect_identical(levels(answers$label), c("low", "mid", "high"))
  expect_gt(mean(answers$label == cohort$class[rownames(answers)]), 0.9)
  expect_identical(answers[paste0("s", 1:5), ], predict(model, views)[1:5, ])
  expect_identical(answers["s9", "trust_clinic"], 0)
  expect_identical(summary(model)$name[1:2], c("rna", "clinic"))
  expect_output(print(model), "classifier of 2 views")
})

test_that("set.seed fixes a model at any number of threads", {
  trained <- function(seed, threads) {
    old <- options(manyview.threads = threads)
    on.exit(options(old))
    set.seed(seed)
    mv_train(views, cohort$dose)$bytes
  }
  expect_identical(trained(1, 1), trained(1, 2))
  expect_false(identical(trained(1, 1), trained(2, 1)))
})

test_that("a model survives saveRDS, its own file and a worker", {
  model <- mv_train(views, cohort$dose, panel = 3, require = "clinic=stage")
  expect_true("stage" %in% coef(model)$column)
  file <- tempfile()
  saveRDS(model, file)
  expect_identical(predict(readRDS(file), views), predict(model, views))
  expect_identical(predict(mv_load(mv_save(model, file)), views), predict(model, views))
  writeBin(rev(model$bytes), file)
  expect_error(mv_load(file), "cannot open the model", class = "manyview_error")
  skip_on_os("windows")
  forked <- parallel::mccollect(parallel::mcparallel(predict(model, views)))[[1]]
  expect_identical(forked, predict(model, views))
})

test_that("a sparse view gives what the dense one does, and is filled as a sparse one", {
  skip_if_not_installed("Matrix")
  counts <- matrix(rpois(90 * 200, 0.05), 90, dimnames = list(rownames(views$rna), NULL))[1:80, ]
  sparse <- list(rna = views$rna, words = Matrix::Matrix(counts, sparse = TRUE))
  dense <- list(rna = views$rna, words = counts)
  expect_identical(fitted(mv_factors(sparse, 1, seed = 0)), fitted(mv_factors(dense, 1, seed = 0)))
  expect_warning(filled <- fitted(mv_impute(sparse))$words, "cannot be known")
  expect_s4_class(filled, "dgCMatrix")
  expect_equal(unname(as.matrix(filled[1:80, ])), unname(counts))
})

test_that("text among numbers follows the core's rule", {
  table <- data.frame(views$rna)
  table$gene1 <- replace(as.character(table$gene1), 2, "<LOD")
  expect_warning(mv_factors(table, 1), "least value", class = "manyview_warning")
  table$gene1[3] <- "oops"
  expect_error(mv_factors(table, 1), "'oops'.*factor\\(\\)")
})

test_that("bad input says how to fix it", {
  refused <- function(call, text) expect_error(call, text, class = "manyview_input_error")
  apart <- `rownames<-`(views$rna, paste0("other", 1:90))
  refused(mv_train(unname(views), cohort$class), "a name for each view")
  refused(mv_train(list(a = views$rna, b = apart), cohort$class), "row names")
  refused(mv_train(list(rna = t(views$rna)), cohort$class), "turn it with t\\(\\)")
  refused(mv_train(unname(t(views$rna)), unname(cohort$class)), "turn it with t\\(\\)")
  refused(mv_train(views$rna, unname(cohort$class)[-1]), "one value for each sample")
  refused(mv_train(views, cohort$class, epoch = 3), "no option `epoch`")
  refused(mv_train(views, cohort$class, epochs = -1), "`epochs` must be a whole number")
  refused(mv_cluster(views, k = "three"), "`k` must be")
  refused(mv_factors(list(a = 1:3)), "no table")
  refused(mv_explore(mv_train(views, cohort$dose), views), "factors or clusters")
})

test_that("an interrupt stops a long call, and R goes on", {
  skip_on_os("windows")
  skip_on_cran()
  system2("sh", c("-c", shQuote(paste("sleep 1; kill -INT", Sys.getpid()))), wait = FALSE)
  stopped <- tryCatch(mv_embed(views, epochs = 1e6), interrupt = function(condition) "stopped")
  expect_identical(stopped, "stopped")
  expect_identical(dim(fitted(mv_embed(views, dim = 2, epochs = 1))), c(90L, 2L))
})
