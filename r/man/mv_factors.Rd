\name{mv_factors}
\alias{mv_factors}
\alias{mv_cluster}
\alias{mv_embed}
\alias{mv_impute}
\alias{mv_explore}
\alias{coef.manyview_model}
\alias{fitted.manyview_model}
\title{Learn Without an Outcome}
\description{
  \code{mv_factors} finds sparse linear factors, each present in some views. \code{mv_cluster}
  groups the samples, and \code{mv_embed} gives each one short vector. \code{mv_impute} fills in
  missing views and cells. \code{mv_explore} sets factors or clusters against traits.
}
\usage{
mv_factors(x, k = "auto", batch = NULL, seed = new_seed())
mv_cluster(x, k = "auto", batch = NULL, ..., seed = new_seed())
mv_embed(x, batch = NULL, ..., seed = new_seed())
mv_impute(x, seed = new_seed())
mv_explore(model, x, covariates = NULL, survival = NULL, batch = NULL)

\method{fitted}{manyview_model}(object, ...)
\method{coef}{manyview_model}(object, ...)
}
\arguments{
  \item{x, seed}{As for \code{\link{mv_train}}.}
  \item{k}{How many factors or clusters. By default the data decide.}
  \item{batch}{Each sample's batch, whose effect is taken out.}
  \item{...}{Options of the embedding, such as \code{dim}, \code{beta} and \code{epochs}.}
  \item{model, object}{A model.}
  \item{covariates}{Traits: a data frame, or names of columns of \code{colData}.}
  \item{survival}{A \code{Surv} object, or the names of the columns of time and status.}
}
\value{
  A model. \code{fitted} gives its answer for the training samples, and
  \code{\link[=predict.manyview_model]{predict}} for new ones. That is a data frame, or for
  \code{mv_impute} a list of the views with samples in rows. Clusters are numbered from 0, as on
  the command line.

  Of factors, \code{coef} gives the loadings, and \code{summary} the variance explained and the
  stability. An imputer's \code{quality} has each column's held-out R squared: read it before you
  use the filled values.

  \code{mv_explore} gives a \link[=mv_report]{result}, whose \code{covariates} has each test.
}
\examples{
views <- list(engine = mtcars[c("cyl", "disp", "hp")], body = mtcars[c("wt", "drat", "qsec")])
factors <- mv_factors(views, k = 2)
coef(factors)
summary(mv_explore(factors, views, mtcars["mpg"]))

table(fitted(mv_cluster(views, k = 2))$cluster, mtcars$vs)

views$body <- views$body[1:28, ]
imputer <- mv_impute(views)
tail(fitted(imputer)$body, 4)
imputer$quality
}
