#include "server/world/links.h"

#include "server/world/named_set_impl.h"

namespace wayline::server {

template class NamedSet<Link>;

}  // namespace wayline::server
