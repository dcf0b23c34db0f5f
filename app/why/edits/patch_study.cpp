#include "why/edits/patch_study.h"

#include <array>

namespace lamella {

std::optional<PatchCell> PatchStudy::explained() const {
    const std::vector<PatchCell> heads = picked ? std::vector<PatchCell>() : strongest(PatchPart::Heads, 1);
    return heads.empty() ? picked : heads.front();
}

std::vector<PatchCell> PatchStudy::strongest(PatchPart part, std::size_t count) const {
    const auto map = maps.find(part);
    return map == maps.end() ? std::vector<PatchCell>() : map->second.strongest(count);
}

QString PatchStudy::nameOf(const PatchCell& cell) {
    const std::array forms{QObject::tr("Residual at layer %1, token %2"),
                           QObject::tr("Attention %1 at token %2"), QObject::tr("FFN %1 at token %2"),
                           QObject::tr("Head %1.%2")};
    return forms.at(static_cast<std::size_t>(cell.part)).arg(cell.layer).arg(cell.column);
}

} // namespace lamella
