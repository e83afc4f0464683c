#include "viewer/ui/opaque.h"

#include <GL/gl.h>
#include <imgui.h>

#include <bit>
#include <cstdint>

namespace wayline::viewer {
namespace {

void ClearClipRect(const ImDrawList* /*list*/, const ImDrawCmd* command) {
  const ImVec4 color =
      ImGui::ColorConvertU32ToFloat4(std::bit_cast<std::uintptr_t>(command->UserCallbackData));
  const ImVec4 clip = command->ClipRect;
  const ImVec2 scale = ImGui::GetDrawData()->FramebufferScale;
  glScissor(clip.x * scale.x, (ImGui::GetDrawData()->DisplaySize.y - clip.w) * scale.y,
            (clip.z - clip.x) * scale.x, (clip.w - clip.y) * scale.y);
  glClearColor(color.x, color.y, color.z, color.w);
  glClear(GL_COLOR_BUFFER_BIT);
}

void EnableBlending(const ImDrawList* /*list*/, const ImDrawCmd* /*command*/) {
  glEnable(GL_BLEND);
}
void DisableBlending(const ImDrawList* /*list*/, const ImDrawCmd* /*command*/) {
  glDisable(GL_BLEND);
}

}  // namespace

void ClearWindow(Rgba color) {
  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = ImGui::GetWindowSize();
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.PushClipRect(corner, {corner.x + size.x, corner.y + size.y});
  draw.AddCallback(ClearClipRect, std::bit_cast<void*>(std::uintptr_t{color}));
  draw.PopClipRect();
}

void SetBlending(bool on) {
  ImGui::GetWindowDrawList()->AddCallback(on ? EnableBlending : DisableBlending, nullptr);
}

}  // namespace wayline::viewer
