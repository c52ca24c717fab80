\name{mv_evaluate}
\alias{mv_evaluate}
\alias{mv_evaluate_clusters}
\title{Measure How Well a Model Would Do}
\description{
  \code{mv_evaluate} cross-validates, with everything fitted inside each fold.
  \code{mv_evaluate_clusters} repeats a clustering from several seeds, and on resamples.
}
\usage{
mv_evaluate(x, y, groups = NULL, baseline = NULL, adjust = NULL, order = NULL,
  model = NULL, retrain = FALSE, show_ids = FALSE, ..., seed = new_seed())

mv_evaluate_clusters(x, k = "auto", y = NULL, batch = NULL, ..., seed = new_seed())
}
\arguments{
  \item{x, y, groups, seed}{As for \code{\link{mv_train}}. Classes only score a clustering.}
  \item{baseline}{Names of views, such as the clinic, to which the others must add.}
  \item{adjust}{Covariates for the tests of the markers, as for \code{\link{mv_explain}}.}
  \item{order}{Each sample's time or date. Models are then tested on later samples only.}
  \item{model}{Score this model as it is, and train nothing.}
  \item{retrain}{Also train without each view, to measure its gain.}
  \item{show_ids}{Whether the report shows single samples, with their outcomes.}
  \item{k, batch}{As for \code{\link{mv_cluster}}.}
  \item{...}{\code{folds}, \code{repeats}, \code{coverage}, \code{permutations}, and any option
    of the model.}
}
\value{
  A \link[=mv_report]{result}, which prints its findings in plain words. Its data frames are
  \code{scores}, with 95\% intervals, \code{views}, \code{markers} and the held-out
  \code{predictions}. With a baseline, \code{baseline$gain} is what the other views add.
}
\examples{
views <- list(sepal = iris[1:2], petal = iris[3:4])
result <- mv_evaluate(views, iris$Species, baseline = "sepal", repeats = 1, experts = "linear")
summary(result)
result$baseline$gain
}
