// Software GL spends most of a frame on sampling and blending, which large solid areas do not need.
// Both functions apply to the current window's draw list.
#pragma once

#include "viewer/model/palette.h"

namespace wayline::viewer {

// Fills the whole window.
void ClearWindow(Rgba color);

// For what is drawn from here on. Turn it on again afterwards.
void SetBlending(bool on);

}  // namespace wayline::viewer
