#pragma once

#include "analysis/patch_map.h"
#include "widgets/head_badges.h"

namespace lamella {

/// What is known of one pair of prompts, and which of it is on show.
struct PatchStudy {
    struct Baseline {
        PatchOutcome clean;
        PatchOutcome corrupt;
    };

    /// Null while the form has a fault.
    std::shared_ptr<const Model> model;
    std::shared_ptr<const HeadScores> headScores;
    PatchTask task;
    std::optional<Baseline> baseline;
    PatchMaps maps;
    /// The map by position, beside that of the heads.
    PatchPart shownPart = PatchPart::Residual;
    std::optional<PatchCell> picked;

    /// None unless it is a head.
    HeadBadges badgesOf(const PatchCell& cell) const {
        return {cell.part == PatchPart::Heads ? headScores.get() : nullptr, cell.layer, cell.column};
    }
    /// `picked`, or else the head that recovers most.
    std::optional<PatchCell> explained() const;
    /// The strongest cells of a part, if it has any.
    std::vector<PatchCell> strongest(PatchPart part, std::size_t count) const;
    /// For example "Head 23.8", or "FFN of layer 5 at token 9".
    static QString nameOf(const PatchCell& cell);
};

struct PatchActions {
    std::function<void(const PatchCell&)> pick;
    std::function<void(PatchPart)> showPart;
    std::function<void(const PatchCell&)> openOnBlock;
};

/// The recovery by layer and position, and by layer and head.
void drawPatchMaps(Sketch& sketch, QRectF area, const PatchStudy& study, const PatchActions& actions);
/// One patch's prediction between the corrupted run's and the clean run's.
void drawPatchDetail(Sketch& sketch, QRectF area, const PatchStudy& study, const PatchActions& actions);

} // namespace lamella
