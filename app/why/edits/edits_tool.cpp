#include "why/edits/edits_tool.h"

#include "base/whole_file.h"
#include "conversation/edit_file.h"
#include "tools/export_button.h"
#include "tools/tool_page.h"
#include "why/edits/hide_form.h"
#include "why/edits/prediction_card.h"
#include "why/edits/replies_card.h"
#include "why/edits/scale_form.h"
#include "why/edits/steer_form.h"
#include "why/edits/switchboard.h"

#include <QBoxLayout>
#include <QMenu>

#include <ostream>

namespace lamella {

EditsTool::EditsTool(Workbench& bench) : export_(new ExportButton("edits", *this, bench.reporter())) {
    auto* scale = new ScaleForm(bench);
    auto* forms = new ToolPage;
    forms->addTool("scale", tr("Switch off or scale"), {}, scale);
    forms->addTool("steer", tr("Steer"), {}, new SteerForm(bench));
    forms->addTool("hide", tr("Hide"), {}, new HideForm(bench));
    auto* panel = new Card;
    panel->setMinimumWidth(336);
    panel->setMaximumWidth(520);
    auto* inside = new QVBoxLayout(panel);
    inside->setContentsMargins(2, 0, 2, 0);
    inside->addWidget(forms);

    auto* prediction = new PredictionCard(bench);
    auto* replies = new RepliesCard(bench);
    prediction->setMinimumHeight(180);
    replies->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    auto* results = new QVBoxLayout;
    results->addWidget(prediction, 11);
    results->addWidget(replies, 9);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(10);
    row->addWidget(panel, 36);
    row->addLayout(results, 64);

    QAction* chances =
        export_->addTable(tr("The next token"), "edited-prediction", [=] { return prediction->table(); });
    QAction* pair =
        export_->addTable(tr("The two replies"), "edited-replies", [=] { return replies->table(); });
    QAction* trials =
        export_->addTable(tr("Each part off"), "ablations", [=] { return scale->board().table(); });
    const ActiveEdits* edits = &bench.conversation.edits();
    QAction* list = export_->addFile(tr("The edits, for --edits"), "edits.json", [=](const QString& path) {
        return [path, text = serialiseEdits(edits->list())] {
            writeWholeFile(path.toStdString(), [&](std::ostream& file) { file << text; });
        };
    });
    connect(export_->findChild<QMenu*>(), &QMenu::aboutToShow, this, [=] {
        chances->setEnabled(prediction->shift() != nullptr);
        pair->setEnabled(replies->pair().isComplete());
        trials->setEnabled(scale->board().hasTrials());
        list->setEnabled(!edits->list().empty());
    });
}

QWidget* EditsTool::exportButton() const {
    return export_;
}

} // namespace lamella
