/* Solving a field by the method that suits it. */
#ifndef XO_MODELS_ICM_CHOICE_H
#define XO_MODELS_ICM_CHOICE_H

#include "models/icm/field.h"

/* These give the equity of one player of each wanted class, or the chance of
 * each place in chances[class][place - 1]. For chances, every prize is 1, and the places may be as
 * many as the players. They work out the doubt and the podiums themselves. */
bool xo_field_equities(xo_number *equities, const xo_field *field, xo_context *ctx);
bool xo_field_chances(xo_number *const *chances, const xo_field *field, xo_context *ctx);

#endif
