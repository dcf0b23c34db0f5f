#include "conversation/record.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <array>

namespace lamella {

// Saved chats hold the result, so the recipe must never change.
ModelIdentity identityOf(const Model& model) {
    std::string facts;
    const auto add = [&facts](std::string_view bytes) {
        facts.append(std::to_string(bytes.size())).append(":").append(bytes);
    };
    for (TokenId id = 0; id < model.tokenizer.size(); ++id) {
        add(model.tokenizer.piece(id));
    }
    for (std::uint32_t layer = 0; layer < model.spec.layers; ++layer) {
        for (const WeightRole role : {WeightRole::Value, WeightRole::Down}) {
            const std::span<const std::byte> row = model.weight({role, layer}).storedRow(0);
            add({reinterpret_cast<const char*>(row.data()), row.size()});
        }
    }
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const unsigned char*>(facts.data()), facts.size(), digest.data());
    return {.name = model.name,
            .format = model.formatName(),
            .path = std::filesystem::absolute(model.folder).lexically_normal().string(),
            .fingerprint = fmt::format("{:02x}", fmt::join(digest, ""))};
}

} // namespace lamella
