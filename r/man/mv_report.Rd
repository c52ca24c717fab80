\name{mv_report}
\alias{mv_report}
\alias{autoplot.manyview_result}
\alias{print.manyview_result}
\alias{summary.manyview_result}
\title{Read and Draw a Result}
\description{
  An evaluation, explanation, exploration or audit is a list of data frames. \code{summary} gives
  the main one, and \code{charts} has the data of each chart. \code{mv_report} writes the page of
  findings and charts, and \code{autoplot} draws one chart with \pkg{ggplot2}.
}
\usage{
mv_report(result, file = tempfile(fileext = ".html"), open = interactive())

\method{autoplot}{manyview_result}(object, chart = 1, ...)
}
\arguments{
  \item{result, object}{A result.}
  \item{file}{Where to write the page.}
  \item{open}{Whether to show it in the viewer, or else in a browser.}
  \item{chart}{The number of a chart, or one of \code{names(result$charts)}.}
  \item{...}{Not used.}
}
\value{The path, invisibly, or a \code{ggplot}.}
\examples{
result <- mv_evaluate(iris[1:4], iris$Species, repeats = 1, experts = "linear")
mv_report(result, open = FALSE)
if (requireNamespace("ggplot2", quietly = TRUE)) ggplot2::autoplot(result, "roc-curves")
}
