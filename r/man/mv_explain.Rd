\name{mv_explain}
\alias{mv_explain}
\title{Find the Markers Behind a Model}
\description{
  Says how much each view and column moves a model's answers. With outcomes, it also tests each
  column, and lists only those that pass a false discovery rate.
}
\usage{
mv_explain(model, x, y = NULL, adjust = NULL, groups = NULL, batch = NULL,
  sample = NULL, top = 20, fdr = 0.1)
}
\arguments{
  \item{model}{From \code{\link{mv_train}} or \code{\link{mv_cluster}}.}
  \item{x, y}{The views and their outcomes: see \link{manyview-package}.}
  \item{adjust}{Covariates of the tests: a data frame, or names of columns of \code{colData}.}
  \item{groups}{Samples of one group count once in the tests.}
  \item{batch}{Each sample's batch, for clusters that were made with batches.}
  \item{sample}{Explain only the sample with this ID or row number.}
  \item{top}{How many columns to list. 0 lists all.}
  \item{fdr}{The false discovery rate. 1 lists all.}
}
\value{
  A \link[=mv_report]{result} with the data frames \code{columns} and \code{views}, and the same
  \code{_by_class}. An \code{effect} is a log odds ratio, a slope or a log hazard ratio, for one
  standard deviation or for a \code{level}.
}
\examples{
views <- list(engine = mtcars[c("disp", "hp")], body = mtcars[c("wt", "drat")])
model <- mv_train(views, mtcars$mpg)
summary(mv_explain(model, views, mtcars$mpg, adjust = mtcars["am"]))
}
