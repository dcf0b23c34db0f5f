#pragma once

#include "base/token.h"

#include <functional>
#include <memory>
#include <optional>

class QWidget;

namespace lamella {

struct Inspection;

/// Opens a list of the likeliest tokens under `anchor`, with a field that searches the whole vocabulary. To
/// pick the rival of a `target`, it leaves that one out, and its first row picks no token.
void pickToken(QWidget& anchor, const std::shared_ptr<const Inspection>& inspection,
               std::optional<TokenId> target, const std::function<void(std::optional<TokenId>)>& picked);

} // namespace lamella
