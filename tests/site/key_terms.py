"""Twenty of the course's key terms, each with the chapter and the section that teach it."""

KEY_TERMS = {
    "design matrix": "01-linear-model.html#a-model-for-all-twelve",
    "likelihood": "01-linear-model.html#the-likelihood",
    "precision": "02-prior-on-beta.html#the-idea-with-one-coefficient",
    "credible interval": "02-prior-on-beta.html#the-same-with-lecture-code",
    "flat prior": "03-mle-flat-ridge.html#the-flat-prior",
    "ridge": "03-mle-flat-ridge.html#ridge-regression",
    "MAP": "03-mle-flat-ridge.html#one-number-from-a-posterior",
    "inverse gamma": "04-prior-on-sigma2.html#let-the-likelihood-choose-the-family",
    "Gibbs sampler": "05-gibbs.html#take-turns",
    "R-hat": "05-gibbs.html#do-the-chains-agree",
    "effective sample size": "05-gibbs.html#how-much-is-each-draw-worth",
    "unit information prior": "06-unit-information.html#one-observations-worth",
    "g-prior": "07-g-prior.html#zellners-g-prior",
    "invariance": "07-g-prior.html#what-should-we-ask-of-a-posterior",
    "Monte Carlo": "08-computation.html#monte-carlo-and-its-error",
    "posterior predictive distribution": "08-computation.html#predicting-a-new-observation",
    "leave-one-out": "09-whole-analysis.html#leave-one-out",
    "Bayes factor": "10-marginal-likelihood.html#a-model-is-a-forecast",
    "model averaging": "11-model-averaging.html#averaging-over-models",
    "cancellation": "12-when-recipes-fail.html#a-subtraction-that-loses-every-digit",
}
