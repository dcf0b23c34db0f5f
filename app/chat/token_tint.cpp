#include "chat/token_tint.h"

#include "shell/theme.h"

#include <algorithm>
#include <cmath>

namespace lamella {

double TokenTint::of(std::uint32_t token) const {
    if (kind == TintKind::Attention) {
        const double share =
            token < attention.size() && !(hidesSink && token == 0) ? attention[token] / fullWeight : 0;
        return std::isfinite(share) ? std::sqrt(std::clamp(share, 0.0, 1.0)) : 0;
    }
    const TokenScore* score = reader != nullptr ? reader->scoreAt(token) : nullptr;
    if (kind == TintKind::Probability) {
        return relativeSurprise(
            transcript->written[token].value_or(score != nullptr ? score->probability : 1));
    }
    return kind == TintKind::Entropy && score != nullptr ? score->relativeEntropy() : 0;
}

QColor tintColor(TintKind kind) {
    // Doubt has a colour of its own, light enough for the text on it to stay as it is.
    return kind == TintKind::Attention ? theme().accent : QColor(theme().dark ? 0xa8366f : 0xf08fbd);
}

} // namespace lamella
