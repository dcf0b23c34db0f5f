# Adds to the installed programs what a desktop may lack: Qt, the other libraries, the fonts, and their licences.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/../licences.cmake)

set(plugins
    platforms/libqoffscreen.so
    platforms/libqwayland-generic.so
    platforms/libqxcb.so
    platforminputcontexts/libcomposeplatforminputcontextplugin.so
    platforminputcontexts/libfcitx5platforminputcontextplugin.so
    platforminputcontexts/libibusplatforminputcontextplugin.so
    wayland-decoration-client/libbradient.so
    wayland-graphics-integration-client/libqt-plugin-wayland-egl.so
    wayland-shell-integration/libxdg-shell.so)

set(fonts
    Inter-Regular.otf Inter-Italic.otf Inter-Medium.otf Inter-SemiBold.otf Inter-Bold.otf Inter-BoldItalic.otf
    JetBrainsMono-Regular.ttf JetBrainsMono-Medium.ttf JetBrainsMono-SemiBold.ttf JetBrainsMono-Bold.ttf
    DejaVuSans.ttf DejaVuSerif.ttf NotoColorEmoji.ttf wqy-microhei.ttc)

# These stay the machine's own. docs/install.md lists their packages.
string(JOIN "|" left_to_the_machine
    # A GPU's driver is loaded into the process, and may need newer ones.
    c m gcc_s "stdc[+][+]" z zstd X11 X11-xcb xcb "wayland-[a-z]+"
    # They know where its certificates, fonts, keyboard layouts and session bus are.
    curl crypto fontconfig xkbcommon xkbcommon-x11 dbus-1
    # Those need these, in versions that match.
    freetype harfbuzz png16 glib-2.0 pcre2-8 SM ICE)

set(prefix $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})
set(programs ${prefix}/bin/lamella ${prefix}/bin/lamella-cli)

function(carry file folder)
    cmake_path(GET file FILENAME name)
    file(REAL_PATH ${file} original)
    file(INSTALL ${original} DESTINATION ${CMAKE_INSTALL_PREFIX}/${folder} RENAME ${name} TYPE FILE)
    # dpkg may know a file in /usr/lib by its older place, /lib.
    string(REGEX REPLACE "^(/usr)?/" "*/" pattern ${original})
    set(carried ${carried} ${pattern} PARENT_SCOPE)
endfunction()

foreach(plugin ${plugins})
    cmake_path(GET plugin PARENT_PATH kind)
    carry(${qt_plugins}/${plugin} plugins/${kind})
endforeach()

list(TRANSFORM plugins PREPEND ${qt_plugins}/)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${plugins} RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(${left_to_the_machine})[.]so")
foreach(library ${libraries})
    carry(${library} lib)
endforeach()

foreach(font ${fonts})
    file(GLOB_RECURSE found /usr/share/fonts/${font})
    list(GET found 0 found)
    carry(${found} share/lamella/fonts)
endforeach()
carry(${qt_translations}/qtbase_zh_CN.qm translations)

# Unlike a RUNPATH, an RPATH also serves the libraries and the plugins, which so stay as Debian built them.
execute_process(COMMAND patchelf --force-rpath --set-rpath $ORIGIN/../lib ${programs} COMMAND_ERROR_IS_FATAL ANY)

execute_process(COMMAND dpkg-query --search ${carried} OUTPUT_VARIABLE owners COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE ": [^\n]*\n" ";" owners "${owners}")
list(REMOVE_DUPLICATES owners)
install_licences_of(${owners})
# The copyright files refer to these.
file(INSTALL /usr/share/common-licenses DESTINATION ${licences})
execute_process(
    COMMAND dpkg-query --show [[--showformat=${Package}: apt-get source ${source:Package}=${source:Version}\n]] ${owners}
    OUTPUT_FILE $ENV{DESTDIR}${licences}/SOURCES COMMAND_ERROR_IS_FATAL ANY)
