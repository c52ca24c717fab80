# R's containers as plain lists. The core joins the samples, and has every rule about their cells.

as_texts <- function(values) {
  is_number <- is.double(values) && !is.object(values)
  texts <- as.character(values)
  if (is_number) {
    inexact <- which(as.double(texts) != values | grepl("e+", texts, fixed = TRUE))
    texts[inexact] <- sprintf("%.17g", values[inexact])
  }
  enc2utf8(replace(texts, is.na(values), ""))
}

row_ids <- function(table) {
  if (is.data.frame(table) && .row_names_info(table) < 0) NULL else rownames(table)
}

frame_column <- function(column, name) {
  if (is.numeric(column) && is.null(dim(column))) return(as.double(column))
  if (!is.factor(column) && !is.character(column) && !is.logical(column)) {
    refuse("the column '", name, "' is a ", class(column)[1], "; make it numbers or a factor")
  }
  list(texts = as_texts(column), is_factor = !is.character(column))
}

cells_of <- function(table, name, by_column) {
  if (is.data.frame(table)) return(list(values = unname(Map(frame_column, table, names(table)))))
  if (methods::is(table, "sparseMatrix")) {
    if (!by_column) table <- Matrix::t(table)
    for (kind in c("CsparseMatrix", "generalMatrix", "dMatrix")) table <- methods::as(table, kind)
    return(list(p = table@p, i = table@i, x = table@x))
  }
  table <- as.matrix(table)
  if (!is.numeric(table) && !is.logical(table)) {
    return(cells_of(as.data.frame(if (by_column) t(table) else table), name, FALSE))
  }
  storage.mode(table) <- "double"
  list(values = table, by_column = by_column)
}

# `by_column` is for Bioconductor's and Seurat's matrices, whose samples are their columns.
as_view <- function(table, name, by_column = FALSE, ids = NULL) {
  if (methods::is(table, "DataFrame")) table <- as.data.frame(table, optional = TRUE)
  if (length(dim(table)) != 2) {
    refuse("the view '", name, "' is no table; give a matrix, a data frame or a dgCMatrix")
  }
  axes <- if (by_column) 2:1 else 1:2
  names <- list(row_ids(table), colnames(table))[axes]
  cells <- cells_of(table, name, by_column)
  if (is.list(cells$values) && is.null(names[[2]])) names[2] <- list(character(dim(table)[axes[2]]))
  c(cells, list(
    name = enc2utf8(name), rows = dim(table)[axes[1]], width = dim(table)[axes[2]],
    ids = as_texts(if (is.null(ids)) names[[1]] else ids), columns = as_texts(names[[2]])
  ))
}

first_assay <- function(experiment) {
  has_assays <- inherits(experiment, c("SummarizedExperiment", "ExpressionSet"))
  if (has_assays) SummarizedExperiment::assay(experiment) else experiment
}

multi_assay_views <- function(x) {
  map <- MultiAssayExperiment::sampleMap(x)
  lapply(names(x), function(name) {
    values <- first_assay(x[[name]])
    own <- map[map$assay == name, ]
    ids <- own$primary[match(colnames(values), own$colname)]
    if (anyDuplicated(ids) > 0) {
      refuse(
        "the sample map gives '", ids[anyDuplicated(ids)], "' several columns of '", name,
        "'; average them with mergeReplicates(), or keep one"
      )
    }
    as_view(values, name, TRUE, ids)
  })
}

experiment_views <- function(x) {
  parts <- list(main = x)
  if (methods::is(x, "SingleCellExperiment")) {
    names(parts) <- c(SingleCellExperiment::mainExpName(x), "main")[1]
    parts <- c(parts, as.list(SingleCellExperiment::altExps(x)))
  }
  Map(function(part, name) as_view(first_assay(part), name, TRUE), parts, names(parts))
}

seurat_views <- function(x) {
  lapply(SeuratObject::Assays(x), function(name) {
    values <- SeuratObject::GetAssayData(x[[name]], "counts")
    if (length(values) == 0) values <- SeuratObject::GetAssayData(x[[name]], "data")
    as_view(values, name, TRUE)
  })
}

list_views <- function(x) {
  if (!is.null(dim(x))) x <- list(view1 = x)
  if (!is.list(x) || length(x) == 0 || length(x) > sum(nzchar(names(x)))) {
    refuse("`x` must be a list with a name for each view, as in list(rna = a, protein = b)")
  }
  Map(as_view, x, names(x))
}

# The views, and any table of the samples that comes with them.
unpack <- function(x) {
  if (methods::is(x, "Seurat")) return(list(views = seurat_views(x), samples = x[[]]))
  is_multi <- methods::is(x, "MultiAssayExperiment")
  if (!is_multi && !methods::is(x, "SummarizedExperiment")) return(list(views = list_views(x)))
  samples <- if (is_multi) MultiAssayExperiment::colData(x) else SummarizedExperiment::colData(x)
  list(views = if (is_multi) multi_assay_views(x) else experiment_views(x), samples = samples)
}

sample_column <- function(samples, column) {
  if (!column %in% names(samples)) {
    refuse("'", column, "' is no column of the samples' table; give one, or the values themselves")
  }
  samples[[column]]
}

# One value for each sample, or the name of a column of `samples`.
per_sample <- function(values, name, samples) {
  if (is.character(values) && length(values) == 1) values <- sample_column(samples, values)
  if (is.data.frame(values) && ncol(values) == 1) {
    values <- stats::setNames(values[[1]], row_ids(values))
  }
  if (!is.atomic(values) || length(dim(values)) > 1) refuse("`", name, "` must be a vector")
  if (is.null(names(values)) && length(values) == NROW(samples)) names(values) <- row_ids(samples)
  values
}

as_part <- function(values, name, role, samples) {
  values <- per_sample(values, name, samples)
  list(name = name, role = role, values = as_texts(values), ids = as_texts(names(values)))
}

as_outcome <- function(y, samples) {
  if (inherits(y, "Surv")) {
    if (attr(y, "type") != "right") refuse("`y` must be right-censored, as from Surv(time, event)")
    y <- lapply(1:2, function(j) stats::setNames(unclass(y)[, j], rownames(y)))
  } else if (!is.character(y) || length(y) != 2 || is.null(samples)) {
    y <- per_sample(y, "y", samples)
    return(list(
      task = if (is.numeric(y)) "regress" else "classify", levels = levels(y),
      known = list(as_part(y, "the outcome", "labels", samples))
    ))
  }
  list(
    task = "survival", status_name = if (is.character(y)) y[[2]],
    known = Map(as_part, y, c("the time", "the event"), c("labels", "statuses"), list(samples))
  )
}

covariate_parts <- function(table, samples) {
  if (is.character(table)) return(Map(as_part, table, table, "covariate", list(samples)))
  if (length(dim(table)) != 2) refuse("covariates must be a data frame, or names of columns")
  lapply(colnames(table), function(name) {
    as_part(stats::setNames(table[, name, drop = TRUE], row_ids(table)), name, "covariate", samples)
  })
}

refuse_transposed <- function(views, known) {
  for (v in seq_along(views)) {
    others <- unlist(lapply(c(views[-v], known), `[[`, "ids"))
    view <- views[[v]]
    if (sum(view$columns %in% others) > max(sum(view$ids %in% others), view$width / 2)) {
      refuse("the view '", view$name, "' has its samples in columns; turn it with t()")
    }
  }
}

as_data <- function(x, y = NULL, covariates = NULL, ...) {
  parts <- unpack(x)
  outcome <- if (!is.null(y)) as_outcome(y, parts$samples)
  others <- Filter(Negate(is.null), list(...))
  known <- unname(c(
    outcome$known, Map(as_part, others, names(others), names(others), list(parts$samples)),
    if (!is.null(covariates)) covariate_parts(covariates, parts$samples)
  ))
  refuse_transposed(parts$views, known)
  is_sparse <- vapply(parts$views, function(view) !is.null(view[["p"]]), TRUE)
  list(
    views = unname(parts$views), known = known, task = c(outcome$task, "")[1],
    status_name = c(outcome$status_name, "")[1], levels = outcome$levels,
    sparse = vapply(parts$views[is_sparse], `[[`, "", "name")
  )
}

# For labels that only judge a result.
without_task <- function(data) {
  if (data$task == "regress") refuse("`y` must be classes; give it as a factor()")
  replace(data, "task", if (data$task == "survival") data$task else "")
}
