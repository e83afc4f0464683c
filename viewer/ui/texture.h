#pragma once

#include <imgui.h>

#include <span>

#include "viewer/model/raster.h"

namespace wayline::viewer {

// An OpenGL texture: sharp when enlarged and smooth when shrunk. The window must outlive it.
class Texture {
 public:
  Texture(int width, int height);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  void Upload(Rect area, std::span<const Rgba> pixels);

  int width() const { return width_; }
  int height() const { return height_; }
  ImTextureID id() const;

 private:
  unsigned name_ = 0;
  int width_;
  int height_;
};

}  // namespace wayline::viewer
