// Compiled with AVX2 on x86-64, and used only where the processor has it.

#include "server/search/field/sweep_body.h"

namespace wayline::server {

void SweepPageWithAvx2(PageSweep& page) { RowSweeper(page).Run(); }

}  // namespace wayline::server
