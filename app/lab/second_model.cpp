#include "lab/second_model.h"

#include "hub/hub.h"
#include "library/open_dialogs.h"
#include "shell/menus.h"
#include "shell/workbench.h"
#include "widgets/label.h"
#include "widgets/token_text.h"

#include <QMenu>

#include <algorithm>
#include <utility>

namespace lamella {

SecondModel::SecondModel(Workbench& bench) : bench_(bench) {
    setProperty("opensMenu", true);
    connect(this, &QAbstractButton::clicked, this, [this] {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        fillMenu(*menu);
        menu->popup(mapToGlobal(QPoint(0, height() + 4)));
    });
    connect(&bench.opener, &ModelOpener::changed, this, &SecondModel::followOpenModel);
    setName({});
    followOpenModel();
}

void SecondModel::setName(const QString& name) {
    name_ = name;
    const auto local = std::ranges::find(bench_.shelf.models(), name.toStdString(), &LocalModel::name);
    const SampleModel* sample = findSample(name.toStdString());
    const QString title = name.isEmpty()      ? tr("The same model")
                          : sample != nullptr ? QString::fromUtf8(sample->title)
                          : local != bench_.shelf.models().end()
                              ? shortTitleOf(*local)
                              : name.section('/', -1, -1, QString::SectionSkipEmpty);
    setText(plainCaption(fontMetrics().elidedText(visibleText(title), Qt::ElideMiddle, 170)));
    setToolTip(plainTooltip(name));
}

bool SecondModel::isAtHand() const {
    return name_.isEmpty() || findSample(name_.toStdString()) != nullptr;
}

void SecondModel::showEvent(QShowEvent* event) {
    QPushButton::showEvent(event);
    bench_.shelf.refresh(bench_.opener.recent());
}

void SecondModel::followOpenModel() {
    const auto& open = bench_.opener.current();
    setEnabled(open.has_value());
    if (open && std::exchange(openFolder_, open->model->folder) != open->model->folder) {
        setName(openFolder_ == locateModel("sample")        ? "sample-base"
                : openFolder_ == locateModel("sample-base") ? "sample"
                                                            : "");
    }
}

void SecondModel::fillMenu(QMenu& menu) {
    const auto choose = [this](const QString& name) {
        setName(name);
        emit changed();
    };
    addChoice(menu, tr("The same model"), name_.isEmpty(), [choose] { choose({}); });
    menu.addSeparator();
    for (const LocalModel& model : bench_.shelf.models()) {
        const QString name = QString::fromStdString(model.name);
        const QString format = QString::fromStdString(model.format);
        if (model.problem.empty() && model.path != openFolder_) {
            addChoice(menu, visibleText(shortTitleOf(model)) + (format.isEmpty() ? "" : " · " + format),
                      name == name_, [choose, name] { choose(name); });
        }
    }
    menu.addSeparator();
    const auto addDialog = [&](const QString& caption, auto ask) {
        menu.addAction(caption, this, [this, ask, choose] { ask(window(), bench_.opener, choose); });
    };
    addDialog(tr("A file…"), askForModelFile);
    addDialog(tr("A folder…"), askForModelFolder);
    addDialog(tr("By name: Hugging Face or Ollama…"), askForModelName);
}

PairChoice SecondModel::choice() const {
    const ModelOpener& opener = bench_.opener;
    const OpenModel& open = *opener.current();
    BySide<ModelSetup> chosen{
        {open.model, opener.options()},
        {open.model, name_.isEmpty() ? opener.options() : opener.optionsForAnotherModel()}};
    chosen.first.options.context = open.context;
    chosen.second.options.context = opener.options().context;
    if (cacheType_) {
        chosen.second.options = withCacheType(chosen.second.options, *cacheType_);
    }
    return {chosen, name_};
}

} // namespace lamella
