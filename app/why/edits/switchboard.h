#pragma once

#include "analysis/ablation_sweep.h"
#include "analysis/csv_table.h"
#include "shell/workbench.h"
#include "widgets/head_badges.h"
#include "widgets/layer_grid.h"

namespace lamella {

class JobStrip;

/// A cell for every head, FFN and layer, which marks the edited ones. On request it switches each off in
/// turn, and shades it by what that does to the selected prediction.
class Switchboard : public QObject {
    Q_OBJECT

public:
    Switchboard(Workbench& bench, QWidget* parent);

    JobStrip& strip() const { return *strip_; }
    void draw(Sketch& sketch, QRectF area, const ModelEdit& marked);
    bool hasTrials() const { return !trials_.empty(); }
    CsvTable table() const;

signals:
    void changed();
    void clicked(const lamella::ModelEdit& part);

private:
    void followInspection();
    void tryEach();
    /// `columns` of `ablationsIn`.
    void drawColumns(Sketch& sketch, const LayerRows& rows, const QRectF& box, Range columns,
                     const ModelEdit& marked);
    QString hintFor(const ModelEdit& part, std::uint32_t column) const;
    HeadBadges badgesOf(const ModelEdit& part) const;
    float largestChange() const;

    Workbench& bench_;
    JobStrip* strip_;
    std::shared_ptr<const Model> model_;
    /// Up to the selected token.
    Tokens tokens_;
    /// The token that the model wrote after those, if it did.
    std::optional<TokenId> written_;
    TokenId target_ = 0;
    /// By layer.
    std::map<std::uint32_t, AblatedLayer> trials_;
};

} // namespace lamella
