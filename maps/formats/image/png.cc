#include <png.h>

#include <csetjmp>
#include <cstring>

#include "maps/formats/image/image.h"
#include "maps/formats/status_macros.h"

namespace wayline::maps {
namespace {

// libpng's simplified reader would correct gamma, and so change the values that thresholds and
// colour legends refer to. The full one reports errors by longjmp, so each step below sets its
// own landing place and holds nothing with a destructor.
class PngDecoder {
 public:
  explicit PngDecoder(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, OnError, OnWarning)),
        info_(png_create_info_struct(png_)) {}
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  bool ReadHeader() {
    if (info_ == nullptr) return false;
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_read_fn(png_, this, OnRead);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // The caller has its own.
    // Skips the text and profile chunks, which may be compressed too.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
    return true;
  }

  bool ReadPixels(Image& image) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_expand(png_);
    png_set_scale_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    for (int pass = 0; pass < passes; ++pass) {
      for (size_t at = 0; at < image.pixels.size(); at += image.width) {
        png_read_row(png_, reinterpret_cast<png_bytep>(&image.pixels[at]), nullptr);
      }
    }
    return true;
  }

  std::int64_t width() const { return png_get_image_width(png_, info_); }
  std::int64_t height() const { return png_get_image_height(png_, info_); }
  std::string Complaint() const { return "not a valid PNG: " + error_; }

 private:
  static void OnError(png_structp png, const char* message) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  static void OnWarning(png_structp /*png*/, const char* /*message*/) {}

  static void OnRead(png_structp png, png_bytep out, size_t size) {
    std::string_view& rest = static_cast<PngDecoder*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, "the file is cut short");
    std::memcpy(out, rest.data(), size);
    rest.remove_prefix(size);
  }

  std::string_view rest_;
  std::string error_;
  png_structp png_;
  png_infop info_;
};

static_assert(sizeof(Pixel) == 4 && sizeof(Color) == 3, "libpng reads and writes these as bytes");

}  // namespace

bool LooksLikePng(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

absl::StatusOr<Image> DecodePng(const Source& source) {
  PngDecoder decoder(source.content());
  if (!decoder.ReadHeader()) return source.Refuse(decoder.Complaint());
  MAPS_RETURN_IF_ERROR(source.CheckSize(decoder.width(), decoder.height()));
  Image image{static_cast<int>(decoder.width()), static_cast<int>(decoder.height()),
              std::vector<Pixel>(decoder.width() * decoder.height())};
  if (!decoder.ReadPixels(image)) return source.Refuse(decoder.Complaint());
  return image;
}

absl::StatusOr<std::string> EncodePng(int width, int height, std::span<const Color> pixels) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width;
  image.height = height;
  image.format = PNG_FORMAT_RGB;
  // Maps compress well. When this guess is too small, libpng sets `size` to what it needs.
  png_alloc_size_t size = pixels.size() / 2 + 1024;
  std::string bytes;
  while (size > bytes.size()) {
    bytes.resize(size);
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr) != 0) {
      bytes.resize(size);
      return bytes;
    }
  }
  return absl::InternalError(std::string("cannot encode a PNG: ") + image.message);
}

}  // namespace wayline::maps
