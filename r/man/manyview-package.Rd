\name{manyview-package}
\alias{manyview-package}
\alias{manyview}
\title{Learning from Several Tables About the Same Samples}
\description{
  A view is one table about the samples, such as one assay. Any sample may lack any view.
  With an outcome, start at \code{\link{mv_evaluate}} and \code{\link{mv_train}}. Without one,
  start at \code{\link{mv_factors}}. \code{vignette("study", "manyview")} does a whole study.
}
\section{Views}{
  Each function takes them as \code{x}, which may be:
  \itemize{
    \item A named list of matrices, data frames or sparse matrices, with samples in \emph{rows}.
      They are joined by row names, or by position if they have none. One table alone will do.
    \item A \code{MultiAssayExperiment}. Each experiment is a view, joined through the sample map.
    \item A \code{SummarizedExperiment}, or a \code{SingleCellExperiment} with each of its
      \code{altExps} as one more view. The first assay of each is read.
    \item A Seurat object. Each assay's counts are a view, or its data if it has no counts.
  }
  \code{NA} is missing. A factor or logical column is a category. A sparse matrix stays sparse.
}
\section{Outcomes, groups and batches}{
  Each is a vector, matched by its names or else by position, or the name of a column of
  \code{colData} or of Seurat's metadata. The type of the outcome \code{y} decides the task.
  A factor, text or logical is classes, and a number is a measurement. A \code{Surv} object is
  survival, and so are the names of two columns, the time and the status.
}
\section{Conditions and options}{
  Notes are messages of the class \code{manyview_note}, warnings have the class
  \code{manyview_warning}, and errors \code{manyview_error}. An interrupt stops any call.

  The option \code{manyview.threads} limits the threads. By default there is one for each core,
  and the result is the same with any number. \code{manyview.progress} shows progress, and is on
  in an interactive session.
}
\keyword{internal}
