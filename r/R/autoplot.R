# The report's charts, drawn again with ggplot2.

globalVariables(".data")

heat_map <- function(data) {
  data$row <- factor(data$row, rev(unique(data$row)))
  data$column <- factor(data$column, unique(data$column))
  ggplot2::ggplot(data, ggplot2::aes(.data$column, .data$row)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$value)) +
    ggplot2::geom_text(ggplot2::aes(label = signif(.data$value, 2)), size = 3, na.rm = TRUE) +
    ggplot2::scale_fill_gradient2(low = "#3d9bd1", high = "#e8833a", na.value = "white") +
    ggplot2::guides(x = ggplot2::guide_axis(angle = 45)) +
    ggplot2::labs(x = NULL, y = NULL, fill = NULL)
}

interval_layer <- function(data) {
  if (is.null(data[["lower"]])) return(NULL)
  if (is.null(data[["label"]])) {
    return(ggplot2::geom_linerange(ggplot2::aes(ymin = .data$lower, ymax = .data$upper)))
  }
  ggplot2::geom_linerange(ggplot2::aes(xmin = .data$lower, xmax = .data$upper))
}

series_plot <- function(data, chart) {
  has_names <- !all(is.na(data$series))
  data$series <- factor(data$series, unique(data$series))
  guide <- chart$guide
  scale_of <- function(make, axis) make(axis$name, breaks = axis$breaks, labels = axis$labels)
  plot <- ggplot2::ggplot(data, ggplot2::aes(.data$x, .data$y))
  if (has_names) plot <- plot + ggplot2::aes(colour = .data$series)
  plot + list(
    if (length(guide) > 0) {
      ggplot2::annotate(
        "segment",
        x = guide[1], y = guide[2], xend = guide[3], yend = guide[4],
        linetype = "dashed", colour = "grey60"
      )
    },
    if (chart$has_lines) ggplot2::geom_path(),
    interval_layer(data),
    if (chart$has_dots) ggplot2::geom_point(),
    scale_of(ggplot2::scale_x_continuous, chart$x),
    scale_of(ggplot2::scale_y_continuous, chart$y),
    ggplot2::coord_cartesian(chart$x$limits, chart$y$limits),
    ggplot2::labs(colour = NULL, subtitle = if (nzchar(chart$note)) chart$note)
  )
}

autoplot.manyview_result <- function(object, chart = 1, ...) { # nolint: object_name_linter.
  charts <- attr(object, "report")$charts
  if (length(chart) != 1 || !chart %in% c(seq_along(charts), names(charts))) {
    refuse("`chart` must be one of: ", toString(names(charts)))
  }
  data <- object$charts[[chart]]
  plot <- if (is.null(data[["series"]])) heat_map(data) else series_plot(data, charts[[chart]])
  plot + ggplot2::ggtitle(charts[[chart]]$title) + ggplot2::theme_minimal()
}
