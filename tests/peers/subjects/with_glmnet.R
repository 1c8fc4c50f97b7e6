# Exact leave-one-out from glmnet: loo-verify audit loo --command "Rscript with_glmnet.R object"
# "object" passes family = gaussian(), and "default" passes glmnet's default, family = "gaussian".
suppressMessages(library(glmnet))
library(jsonlite)

family <- switch(commandArgs(trailingOnly = TRUE)[1], object = gaussian(), default = "gaussian")
glmnet.control(epsnr = 1e-12)

leave_one_out <- function(X, y, l1, l2, intercept) {
  vapply(seq_along(y), function(i) {
    # glmnet averages its loss over the n - 1 rows of a fold.
    fit <- glmnet(X[-i, ], y[-i], family = family, alpha = l1 / (l1 + l2), lambda = (l1 + l2) / (length(y) - 1),
                  intercept = intercept, standardize = FALSE, thresh = 1e-20, maxit = 1e6)
    fit$a0 + sum(X[i, ] * as.numeric(fit$beta))
  }, numeric(1))
}

answer <- function(a) {
  if (ncol(a$X) < 2) return(list(declined = "glmnet needs two columns"))
  if (nrow(a$X) > 8) return(list(declined = "the example keeps to small problems, to be quick"))
  tryCatch(list(result = do.call(leave_one_out, a)), error = function(e) list(error = conditionMessage(e)))
}

send <- function(reply) {
  # toJSON rounds to four digits unless told otherwise.
  cat(toJSON(reply, auto_unbox = TRUE, digits = NA), "\n", sep = "")
  flush(stdout())
}

input <- file("stdin", "r")
invisible(readLines(input, n = 1))
send(list(arguments = c("l1", "l2", "intercept")))
while (length(line <- readLines(input, n = 1))) {
  request <- fromJSON(line)
  send(c(list(id = request$id), answer(request$arguments)))
}
