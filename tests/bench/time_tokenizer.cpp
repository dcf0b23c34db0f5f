// Lamella's half of tokenizer_speed.py: `lamella-time-tokenizer FOLDER TEXT_FILE` prints the processor
// seconds to load and to encode, and then the ids.
#include "base/error.h"
#include "base/files.h"
#include "text/tokenizer.h"

#include <ctime>

int main(int argc, char** argv) try {
    if (argc != 3) {
        throw lamella::Error("Give a model's folder and a text file.");
    }
    const std::string text = lamella::readFile(argv[2]);
    const auto seconds = [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; };
    const double start = seconds();
    const auto tokenizer = lamella::Tokenizer::load(argv[1]);
    const double loaded = seconds();
    const lamella::Tokens ids = tokenizer.encode(text);
    fmt::print("{} {}\n", loaded - start, seconds() - loaded);
    for (const lamella::TokenId id : ids) {
        fmt::print("{}\n", id);
    }
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
