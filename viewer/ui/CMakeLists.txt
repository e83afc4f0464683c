find_package(PkgConfig REQUIRED)
pkg_check_modules(viewer_packages IMPORTED_TARGET GLOBAL imgui glfw3 gl)
if(NOT viewer_packages_FOUND)
  message(FATAL_ERROR "wayline-viewer needs Dear ImGui, GLFW and OpenGL (Debian: libimgui-dev "
          "libglfw3-dev libstb-dev). Install them, or configure with -DWAYLINE_VIEWER=OFF.")
endif()

wayline_library(wayline_viewer_ui
  SOURCES
    canvas.cc
    cell_painter.cc
    glyph.cc
    grid_overlay.cc
    mesh_canvas.cc
    opaque.cc
    plot.cc
    surface.cc
    terrain_layer.cc
    texture.cc
    theme.cc
    widgets.cc
    window.cc
  PUBLIC wayline_viewer_model PkgConfig::viewer_packages
  PRIVATE wayline_formats ${CMAKE_DL_LIBS})
