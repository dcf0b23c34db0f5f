# CPack reads this once for each format.

if(CPACK_GENERATOR STREQUAL DEB)
    set(own_component debian)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
    set(CPACK_DEBIAN_PACKAGE_SECTION science)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # What is opened at run time, which dpkg-shlibdeps cannot see.
    string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
        ca-certificates libvulkan1 qt6-qpa-plugins qt6-translations-l10n
        fonts-dejavu-core fonts-inter fonts-jetbrains-mono "fonts-wqy-microhei | fonts-noto-cjk")
    string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
        fonts-noto-color-emoji "mesa-vulkan-drivers | vulkan-icd" qt6-wayland xdg-utils)
else()
    set(own_component archive)
endif()

list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
foreach(component documents ${own_component})
    list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build} Lamella ${component} /)
endforeach()
