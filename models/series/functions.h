/* Functions of closed forms: powers, factorials, distributions, and running sums and products.
 * They fail as the functions of form.h do. */
#ifndef XO_MODELS_SERIES_FUNCTIONS_H
#define XO_MODELS_SERIES_FUNCTIONS_H

#include "models/series/form.h"
#include "symbolic/distributions.h"

/* `name` is the value number of a base that is constant, or 0. */
const xo_sequence *xo_form_pow(xo_stretch *stretch, const xo_sequence *base, uint32_t name,
                               const xo_sequence *exponent);
const xo_sequence *xo_form_exp(xo_stretch *stretch, const xo_sequence *exponent);

const xo_sequence *xo_form_factorial(xo_stretch *stretch, const xo_sequence *n);
const xo_sequence *xo_form_binomial(xo_stretch *stretch, const xo_sequence *n,
                                    const xo_sequence *k);

/* `first` is the function's value at m = 0, which shows that its arguments are valid there. */
const xo_sequence *
xo_form_distribution(xo_stretch *stretch, const xo_gamma_product *formula,
                     const xo_sequence *const arguments[XO_MOST_DISTRIBUTION_ARGUMENTS],
                     const xo_number *first);

/* The sum or product of the first `rate` m values of the form. The rate is above zero.
 * The form of a product has no zero in the stretch. */
const xo_sequence *xo_form_running_sum(xo_stretch *stretch, const xo_sequence *form, slong rate);
const xo_sequence *xo_form_running_product(xo_stretch *stretch, const xo_sequence *form,
                                           slong rate);

#endif
