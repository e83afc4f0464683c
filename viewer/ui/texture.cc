#include "viewer/ui/texture.h"

#include <GL/gl.h>

#include <bit>
#include <cstdint>

namespace wayline::viewer {

Texture::Texture(int width, int height) : width_(width), height_(height) {
  glGenTextures(1, &name_);
  glBindTexture(GL_TEXTURE_2D, name_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
}

Texture::~Texture() { glDeleteTextures(1, &name_); }

void Texture::Upload(Rect area, std::span<const Rgba> pixels) {
  glBindTexture(GL_TEXTURE_2D, name_);
  glTexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.y, area.width, area.height, GL_RGBA,
                  GL_UNSIGNED_INT_8_8_8_8_REV, pixels.data());
}

ImTextureID Texture::id() const { return std::bit_cast<ImTextureID>(std::uintptr_t{name_}); }

}  // namespace wayline::viewer
