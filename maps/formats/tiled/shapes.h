#pragma once

#include <optional>
#include <vector>

#include "maps/formats/geometry.h"
#include "maps/formats/json/json.h"

namespace wayline::maps {

// A polygon or a line, of at least one point.
struct Shape {
  std::vector<Point> points;
  bool closed = true;

  static Shape Box(Point top_left, Point size);

  Shape Moved(const Transform& transform) const;
};

struct Bounds {
  Point low;
  Point high;
};

Bounds BoundsOf(const Shape& shape);

// An object's JSON over that of its template.
class ObjectFields {
 public:
  ObjectFields(JsonFields& fields, const Json& object, const Json& base)
      : fields_(fields), object_(object), base_(base) {}

  const Json& HolderOf(const char* key) const {
    return FindField(object_, key) != nullptr ? object_ : base_;
  }
  bool Has(const char* key) const;
  double Number(const char* key, double fallback = 0) const {
    return fields_.Number(HolderOf(key), key, fallback);
  }

  // Before the object is turned and moved, in pixels. Round shapes become fine polygons. Points
  // and text have none.
  std::optional<Shape> ReadShape() const;

 private:
  JsonFields& fields_;
  const Json& object_;
  const Json& base_;
};

}  // namespace wayline::maps
