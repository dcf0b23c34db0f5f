#include "base/letter_case.h"

namespace lamella {

std::string upperCase(std::string_view ascii) {
    std::string text(ascii);
    for (char& letter : text) {
        letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    return text;
}

std::string lowerCase(std::string_view ascii) {
    std::string text(ascii);
    for (char& letter : text) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return text;
}

} // namespace lamella
