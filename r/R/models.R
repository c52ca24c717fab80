# Learning a model, and applying it.

filled_view <- function(view, answer) {
  if (is.null(view$sparse)) return(sample_frame(view$table, answer))
  names <- list(names(view$table), if (length(answer$ids) > 0) answer$ids)
  Matrix::t(Matrix::sparseMatrix(
    view$sparse$i, p = view$sparse$p, x = view$sparse$x, index1 = FALSE,
    dims = c(length(view$table), answer$rows), dimnames = names
  ))
}

applied <- function(value, answer, model) {
  if (model$kind != "imputer") return(with_levels(sample_frame(value, answer), model$levels))
  views <- lapply(value$views, filled_view, answer)
  structure(views, names = vapply(value$views, `[[`, "", "name"), quality = as_frame(value$quality))
}

new_model <- function(answer, levels = NULL, bytes = answer$value$bytes) {
  value <- answer$value
  model <- c(simplify(value$json), list(bytes = bytes, text = value$text, levels = levels))
  if (!is.null(value$loadings)) {
    model$loadings <- as_frame(value$loadings)
    shares <- stats::setNames(lapply(model$views$variance_explained, as.double), model$views$name)
    model$variance_explained <- as_frame(shares, names(model$loadings)[-(1:2)])
  }
  if (!is.null(value$fitted)) model$fitted <- applied(value$fitted, answer, model)
  model$quality <- attr(model[["fitted"]], "quality")
  structure(model, class = "manyview_model")
}

or_auto <- function(k) if (!identical(k, "auto")) as_count(k, "k")

mv_train <- function(x, y, groups = NULL, ..., seed = new_seed()) {
  data <- as_data(x, y, groups = groups)
  new_model(core("train", data, options = as_options(..., seed = seed)), data$levels)
}

mv_embed <- function(x, batch = NULL, ..., seed = new_seed()) {
  new_model(core("embed", as_data(x, batches = batch), options = as_options(..., seed = seed)))
}

mv_cluster <- function(x, k = "auto", batch = NULL, ..., seed = new_seed()) {
  options <- as_options(..., seed = seed)
  new_model(core("cluster", as_data(x, batches = batch), options = options, clusters = or_auto(k)))
}

mv_factors <- function(x, k = "auto", batch = NULL, seed = new_seed()) {
  options <- as_options(factors = or_auto(k), seed = seed)
  new_model(core("factors", as_data(x, batches = batch), options = options))
}

mv_impute <- function(x, seed = new_seed()) {
  new_model(core("impute", as_data(x), options = as_options(seed = seed)))
}

predict.manyview_model <- function(object, newdata, coverage = NULL, times = NULL, batch = NULL,
                                   ...) {
  chkDots(...)
  if (missing(newdata)) return(fitted(object))
  options <- as_options(coverage = coverage, times = if (!is.null(times)) as_texts(times))
  answer <- core("predict", as_data(newdata, batches = batch), object, options)
  applied(answer$value, answer, object)
}

fitted.manyview_model <- function(object, ...) {
  if (is.null(object[["fitted"]])) refuse("this model keeps no samples; give predict() `newdata`")
  object$fitted
}

coef.manyview_model <- function(object, ...) {
  if (object$kind == "factors") return(object$loadings)
  if (!is.null(object[["panel"]])) return(object$panel)
  refuse("only factors and panels have coefficients; for markers, call mv_explain()")
}

print.manyview_model <- function(x, ...) {
  cat(x$text)
  invisible(x)
}

summary.manyview_model <- function(object, ...) {
  if (object$kind == "factors") {
    return(cbind(object$variance_explained, stability = as.double(object$stability)))
  }
  table <- if (is.null(object[["sources"]])) object$views else object$sources
  table[!vapply(table, is.list, TRUE)]
}

mv_save <- function(model, file) {
  if (!inherits(model, "manyview_model")) refuse("`model` must be a model of this package")
  write_whole(model$bytes, file)
}

mv_load <- function(file) {
  if (!utils::file_test("-f", file)) refuse("there is no file ", file, "; check the path")
  bytes <- readBin(file, "raw", file.size(file))
  blank <- structure(list(bytes = bytes), class = "manyview_model")
  new_model(core("describe", model = blank), bytes = bytes)
}
