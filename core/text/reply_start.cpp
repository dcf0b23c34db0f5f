#include "text/reply_start.h"

#include <algorithm>

namespace lamella {

std::string_view firstWrittenPiece(TokenId id, std::span<const TokenId> prompt, const Tokenizer& tokenizer,
                                   const std::optional<ChatTemplate>& chatTemplate) {
    const std::string_view stripped = tokenizer.firstPiece(id);
    if (stripped == tokenizer.piece(id)) {
        return stripped;
    }
    const bool begins =
        std::ranges::all_of(prompt, [&](TokenId token) { return tokenizer.isSpecial(token); }) ||
        (chatTemplate && chatTemplate->awaitsReply(tokenizer.decode(prompt)));
    return begins ? stripped : tokenizer.piece(id);
}

} // namespace lamella
