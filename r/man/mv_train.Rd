\name{mv_train}
\alias{mv_train}
\alias{predict.manyview_model}
\alias{print.manyview_model}
\alias{summary.manyview_model}
\title{Train a Model of a Class, a Measurement or Survival}
\description{
  Fuses what each view says, and learns how far to trust it. The model predicts from any subset of
  its views, and says how sure it is.
}
\usage{
mv_train(x, y, groups = NULL, ..., seed = new_seed())

\method{predict}{manyview_model}(object, newdata, coverage = NULL, times = NULL,
  batch = NULL, ...)
\method{summary}{manyview_model}(object, ...)
}
\arguments{
  \item{x, newdata}{The views: see \link{manyview-package}.}
  \item{y}{The outcome, whose type decides the task. \code{NA} is unknown.}
  \item{groups}{Samples of one group, such as a patient, stay in one fold.}
  \item{...}{For \code{mv_train}, any option of the command line, such as \code{panel = 10},
    \code{require = "clinic=age"}, \code{experts = "linear"}, \code{class_weight = "balanced"},
    \code{epochs} or \code{preset = "paper"}.}
  \item{seed}{Fixes every random choice. By default it is drawn from R's generator, so
    \code{set.seed} fixes it. The command line and Python use 0.}
  \item{object}{A model.}
  \item{coverage}{How often a set or an interval should hold the truth. By default 0.9.}
  \item{times}{For survival: also give the chance of no event by each of these.}
  \item{batch}{Each sample's batch, for a model that was learnt with batches.}
}
\value{
  \code{mv_train} gives a model, and \code{summary} each source's held-out score and weight.

  \code{predict} gives a data frame with a row for each sample. For classes it has the
  \code{label}, its \code{confidence}, the \code{set} of plausible classes and each one's
  probability. For a measurement it has the \code{value}, between \code{lower} and \code{upper}.
  For survival it has the \code{risk} and the \code{median_time}. Each \code{trust_} column says,
  from 0 to 1, whether that view of the sample looks sound.
}
\seealso{\code{\link{mv_evaluate}}, \code{\link{mv_explain}}, \code{\link{mv_save}}}
\examples{
views <- list(sepal = iris[1:2], petal = iris[3:4])
model <- mv_train(views, iris$Species)
summary(model)
predict(model, list(petal = iris[c(1, 51, 101), 3:4]))
}
