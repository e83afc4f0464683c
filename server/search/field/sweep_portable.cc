// The sweep for any processor, and the choice between the two.

#include "server/search/field/sweep_body.h"
#include "server/search/vectors/choice.h"

namespace wayline::server {

void SweepPage(PageSweep& page) {
  if (UsesAvx2()) return SweepPageWithAvx2(page);
  RowSweeper(page).Run();
}

}  // namespace wayline::server
