\name{mv_audit}
\alias{mv_audit}
\title{Check a Cohort Before Learning from It}
\description{
  Looks for swapped tubes, wrong labels, outliers, duplicates and confounded batches.
}
\usage{
mv_audit(x, y = NULL, batch = NULL, groups = NULL, seed = new_seed())
}
\arguments{
  \item{x, seed}{As for \code{\link{mv_train}}.}
  \item{y, batch}{Each sample's class, and its batch.}
  \item{groups}{Samples of one group are neither duplicates nor mix-ups of each other.}
}
\value{
  A \link[=mv_report]{result} with the data frames \code{findings} and \code{samples}. In the
  latter, a score above a half flags the sample.
}
\examples{
species <- replace(iris$Species, 1, "virginica")
audit <- mv_audit(list(sepal = iris[1:2], petal = iris[3:4]), species)
audit$samples[1, c("label_doubt", "likely_label")]
}
