# `cpack` in the build folder makes wayline, wayline-viewer and libwayline-dev as .deb files.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
install(FILES haproxy.cfg DESTINATION ${CMAKE_INSTALL_DATADIR}/wayline)

# These lie outside the prefix, so only the package has them.
install(FILES wayline.service DESTINATION /lib/systemd/system COMPONENT service EXCLUDE_FROM_ALL)
install(FILES server.toml DESTINATION /etc/wayline COMPONENT service EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Wayline maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_COMPONENT_RUNTIME_GROUP main)
set(CPACK_COMPONENT_SERVICE_GROUP main)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME wayline)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "The server, the command line and the load-test client.")
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS adduser)
set(CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA conffiles postinst prerm)
list(TRANSFORM CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/debian/)

set(CPACK_DEBIAN_VIEWER_PACKAGE_NAME wayline-viewer)
set(CPACK_DEBIAN_VIEWER_DESCRIPTION "The viewer.")
set(CPACK_DEBIAN_VIEWER_PACKAGE_RECOMMENDS fonts-dejavu-core)

set(CPACK_DEBIAN_SDK_PACKAGE_NAME libwayline-dev)
set(CPACK_DEBIAN_SDK_DESCRIPTION "The C++ SDK.")
set(CPACK_DEBIAN_SDK_PACKAGE_DEPENDS
    "libabsl-dev, libgrpc++-dev, libprotobuf-dev, protobuf-compiler-grpc, pkg-config")

include(CPack)
