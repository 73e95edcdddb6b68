// The crypto_kem_* calls in software, and what their last crypto_kem_select chose.
#pragma once

#include "kem.h"
#include "settings.h"

const SoftScheme* soft_chosen_scheme(void);
const SoftSettings* soft_chosen_settings(SoftOperation operation);
