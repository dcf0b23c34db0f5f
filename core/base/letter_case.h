#pragma once

#include <string>
#include <string_view>

// Only ASCII letters change, whatever the locale.
namespace lamella {

std::string upperCase(std::string_view ascii);
std::string lowerCase(std::string_view ascii);

} // namespace lamella
