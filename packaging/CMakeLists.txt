# What is installed beside the programs. `cmake --install` takes what has no component. The components need
# Debian's tools, and formats.cmake chooses among them for each package.

set(summary "Chat with a language model, and look inside any token")
set(description "\
Lamella runs Llama-family language models on your own GPU or processor.
Click any token of a chat to step through a transformer block on its real
numbers, find the attention head behind a word and switch it off, compare
two models, or see what the KV cache does to a memory budget. It opens
safetensors and GGUF files, and comes with a small sample model.")
string(TIMESTAMP today %Y-%m-%d UTC)

function(install_configured template destination)
    cmake_path(GET template STEM LAST_ONLY name)
    configure_file(${template} ${name} @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${destination})
endfunction()

install_configured(desktop/lamella.desktop.in share/applications)
install_configured(desktop/local.lamella.Lamella.metainfo.xml.in share/metainfo)
install(FILES desktop/lamella.xml DESTINATION share/mime/packages)
install(FILES ../resources/icons/lamella.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES ../README.md copyright DESTINATION share/doc/lamella)
install(DIRECTORY ../docs DESTINATION share/doc/lamella)

install(SCRIPT documents.cmake COMPONENT documents EXCLUDE_FROM_ALL)

install(FILES debian/lintian-overrides DESTINATION share/lintian/overrides RENAME lamella
    COMPONENT debian EXCLUDE_FROM_ALL)

find_package(Qt6 REQUIRED COMPONENTS Core)
install(CODE "
    set(qt_plugins [[${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}]])
    set(qt_translations [[${QT6_INSTALL_PREFIX}/${QT6_INSTALL_TRANSLATIONS}]])"
    COMPONENT archive EXCLUDE_FROM_ALL)
install(SCRIPT archive/carry.cmake COMPONENT archive EXCLUDE_FROM_ALL)
install(FILES archive/qt.conf DESTINATION bin COMPONENT archive EXCLUDE_FROM_ALL)
install(FILES ../LICENSE DESTINATION share/doc/lamella COMPONENT archive EXCLUDE_FROM_ALL)
install(PROGRAMS archive/add-to-desktop DESTINATION . COMPONENT archive EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/formats.cmake)
set(CPACK_PACKAGE_NAME lamella)
set(CPACK_PACKAGE_FILE_NAME lamella-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${summary}")
set(CPACK_PACKAGE_DESCRIPTION "${description}")
set(CPACK_PACKAGE_CONTACT "Lamella contributors" CACHE STRING "The Debian package's maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
