\name{mv_save}
\alias{mv_save}
\alias{mv_load}
\title{Share a Model with Python and the Command Line}
\description{
  The file holds no code and no single sample, and opens in every later release. \code{saveRDS}
  works too, but it also keeps the \code{fitted} answers of a model without an outcome.
}
\usage{
mv_save(model, file)
mv_load(file)
}
\arguments{
  \item{model}{Any model of this package.}
  \item{file}{A path. A failure leaves what was there.}
}
\value{The path, invisibly, or the model.}
\examples{
file <- mv_save(mv_train(iris[1:4], iris$Species, experts = "linear"), tempfile())
predict(mv_load(file), iris[1, 1:4])$label
}
