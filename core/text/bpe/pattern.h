#pragma once

#include "text/tokenizer.h"

#include <memory>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace lamella {

/// A pre-tokenizer's regular expression.
class Pattern {
public:
    enum class Syntax { Literal, Oniguruma };
    Pattern(std::string_view source, Syntax syntax);

    /// `text` must be valid UTF-8.
    std::vector<ByteRange> findAll(std::string_view text) const;

private:
    std::shared_ptr<pcre2_real_code_8> code_;
};

} // namespace lamella
