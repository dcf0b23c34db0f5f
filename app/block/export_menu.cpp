#include "block/export_menu.h"

#include "analysis/tensor_file.h"
#include "block/block_state.h"
#include "block/walk.h"
#include "widgets/picture_file.h"
#include "wording/core_text.h"

#include <algorithm>

namespace lamella {

ExportMenu::ExportMenu(BlockState& state, std::vector<View> views, Report report, QWidget* page)
    : SaveMenu(std::move(report), page), state_(state), views_(std::move(views)) {
    setObjectName("blockExport");
    connect(this, &QMenu::aboutToShow, this, &ExportMenu::rebuild);
}

void ExportMenu::rebuild() {
    qDeleteAll(findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    clear();
    if (state_.isEmpty()) {
        return;
    }
    // The trace is the one on show now, whatever the page moves on to while a name is typed.
    const std::shared_ptr<const Inspection> inspection = state_.inspection();
    const QString token = QString("token%1").arg(state_.trace().position);
    for (const char* format : {"png", "svg"}) {
        QMenu* menu = addMenu(tr("Picture as %1").arg(QString(format).toUpper()));
        for (const View& view : views_) {
            addExport(*menu, view.caption,
                      QString("%1-layer%2-%3.%4").arg(token).arg(state_.layer()).arg(view.name, format),
                      [widget = view.widget](const QString& path) { return takePicture(*widget, path); });
        }
    }
    std::vector<Tap> taps = tapsOf(state_.step());
    if (const Tap explained = state_.cursor().cell().at.tap; std::ranges::count(taps, explained) == 0) {
        taps.push_back(explained);
    }
    for (const auto& [format, name] : {std::pair("csv", "CSV"), std::pair("npy", ".npy")}) {
        QMenu* menu = addMenu(tr("Tensor as %1").arg(name));
        for (const Tap tap : taps) {
            const TapId id = state_.cursor().cellAt(tap, 0).at;
            addExport(*menu, coreText(infoOf(tap).caption),
                      QString("%1-%2.%3").arg(token, QString::fromStdString(nameOf(id)), format),
                      [inspection, id](const QString& path) {
                          return [=] { writeTensor(inspection->trace, id, path.toStdString()); };
                      });
        }
    }
    addExport(*this, tr("Whole trace as safetensors"), token + ".safetensors",
              [inspection](const QString& path) {
                  return [=] { writeTrace(inspection->trace, path.toStdString()); };
              });
}

} // namespace lamella
