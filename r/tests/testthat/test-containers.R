cohort <- made_up()
rna <- cohort$views$rna
labs <- as.matrix(cohort$views$clinic[1:3])
samples <- data.frame(class = cohort$class, time = cohort$time, status = cohort$event)

bytes_of <- function(x, y) mv_train(x, y, experts = "linear", seed = 0)$bytes

test_that("a MultiAssayExperiment is joined through its sample map", {
  skip_if_not_installed("MultiAssayExperiment")
  tubes <- `colnames<-`(t(labs), paste0("tube", 1:80))
  map <- data.frame(
    assay = factor(rep(c("rna", "labs"), c(90, 80))),
    primary = c(rownames(rna), rownames(labs)), colname = c(rownames(rna), colnames(tubes))
  )
  build <- function(map) {
    experiments <- list(rna = SummarizedExperiment::SummarizedExperiment(t(rna)), labs = tubes)
    MultiAssayExperiment::MultiAssayExperiment(experiments, samples, map)
  }
  plain <- list(rna = rna, labs = labs)
  expect_identical(bytes_of(build(map), "class"), bytes_of(plain, cohort$class))
  expect_identical(bytes_of(build(map), c("time", "status")), bytes_of(plain, as_surv(cohort)))
  expect_error(bytes_of(build(map), "stage"), "no column")
  map$primary[92] <- "s1"
  expect_error(bytes_of(build(map), "class"), "'s1' several columns of 'labs'.*mergeReplicates")
})

test_that("a SingleCellExperiment brings its altExps", {
  skip_if_not_installed("SingleCellExperiment")
  main <- SummarizedExperiment::SummarizedExperiment(t(rna[1:80, ]), colData = samples[1:80, ])
  expect_identical(bytes_of(main, "class"), bytes_of(list(main = rna[1:80, ]), cohort$class[1:80]))
  cells <- methods::as(main, "SingleCellExperiment")
  SingleCellExperiment::altExp(cells, "labs") <- SummarizedExperiment::SummarizedExperiment(t(labs))
  plain <- list(main = rna[1:80, ], labs = labs)
  expect_identical(bytes_of(cells, "class"), bytes_of(plain, cohort$class[1:80]))
})

test_that("a Seurat object gives its counts", {
  skip_if_not_installed("SeuratObject")
  counts <- Matrix::Matrix(round(pmax(rna, 0)), sparse = TRUE)
  cells <- SeuratObject::CreateSeuratObject(Matrix::t(counts), meta.data = samples)
  expect_identical(bytes_of(cells, "class"), bytes_of(list(RNA = counts), cohort$class))
})
