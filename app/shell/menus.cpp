#include "shell/menus.h"

#include "hub/hub.h"
#include "library/open_dialogs.h"
#include "session/model_planner.h"
#include "shell/help.h"
#include "shell/model_opener.h"
#include "shell/theme.h"
#include "widgets/figures.h"
#include "widgets/label.h"
#include "widgets/token_text.h"

#include <QMenu>
#include <QSettings>

#include <algorithm>
#include <set>

namespace lamella {
namespace {

template <typename Value>
QAction* addOption(QMenu& menu, const QString& caption, bool isChosen, ModelOpener& opener,
                   Value SessionOptions::*option, const Value& value) {
    return addChoice(menu, caption, isChosen, [=, &opener] {
        opener.change([&](SessionOptions& options) { options.*option = value; });
    });
}

void fillContextMenu(QMenu& menu, ModelOpener& opener, const OpenModel& open, std::uint32_t chatTokens) {
    const std::uint32_t trained = open.model->spec.trainedContext;
    std::set<std::uint32_t> contexts{trained, open.context};
    const std::uint64_t longest = std::min<std::uint64_t>(std::uint64_t{trained} * 4, maxContext);
    for (std::uint32_t context = 64; context <= longest; context *= 2) {
        if (context >= trained / 64) {
            contexts.insert(context);
        }
    }
    for (const std::uint32_t context : contexts) {
        QString caption = QMenu::tr("%1 tokens").arg(countText(context));
        if (context < chatTokens) {
            caption += QMenu::tr(", shorter than this chat");
        } else if (context >= trained) {
            caption += context == trained ? QMenu::tr(", as trained") : QMenu::tr(", past its training");
        }
        addOption(menu, caption, context == open.context, opener, &SessionOptions::context, context)
            ->setEnabled(context >= chatTokens);
    }
}

} // namespace

QAction* addChoice(QMenu& menu, const QString& caption, bool isChosen, const std::function<void()>& choose) {
    QAction* action = menu.addAction(plainCaption(caption), &menu, [=] {
        if (!isChosen) {
            choose();
        }
    });
    action->setCheckable(true);
    action->setChecked(isChosen);
    return action;
}

void fillModelMenu(QMenu& menu, ModelOpener& opener, const std::function<void()>& showLibrary,
                   const std::function<void()>& showCard) {
    const auto addModel = [&](const QString& name, const QString& caption) {
        const QString shortened = menu.fontMetrics().elidedText(visibleText(caption), Qt::ElideMiddle, 420);
        menu.addAction(plainCaption(shortened), &opener, [&opener, name] { opener.open(name); });
    };
    QWidget* window = menu.parentWidget()->window();
    const auto addDialog = [&](const QString& caption, auto ask) {
        menu.addAction(caption, window, [window, &opener, ask] { ask(window, opener, {}); });
    };
    menu.addAction(QMenu::tr("Library: find or download a model\tCtrl+5"), window, showLibrary);
    menu.addAction(QMenu::tr("This model’s card"), window, showCard)
        ->setEnabled(opener.current().has_value());
    menu.addSeparator();
    addDialog(QMenu::tr("Open a file…\tCtrl+O"), askForModelFile);
    addDialog(QMenu::tr("Open a folder…\tCtrl+Shift+O"), askForModelFolder);
    addDialog(QMenu::tr("Open by name: Hugging Face or Ollama…"), askForModelName);
    menu.addSeparator();
    QStringList recent = opener.recent();
    for (const SampleModel& sample : sampleModels) {
        addModel(sample.name, sample.title);
        recent.removeAll(sample.name);
    }
    if (!recent.isEmpty()) {
        menu.addSeparator();
        menu.addAction(QMenu::tr("Recent"))->setEnabled(false);
    }
    for (const QString& name : std::as_const(recent)) {
        addModel(name, name);
    }
}

void fillSettingsMenu(QMenu& menu, ModelOpener& opener, QSettings& settings, std::uint32_t chatTokens) {
    for (const bool dark : {true, false}) {
        addChoice(menu, dark ? QMenu::tr("Dark theme") : QMenu::tr("Light theme"), theme().dark == dark,
                  [dark, &settings] {
                      applyTheme(dark);
                      settings.setValue("window/dark", dark);
                  });
    }
    menu.addSeparator();
    const SessionOptions& options = opener.options();
    addOption(menu, QMenu::tr("Exact: float32 throughout"), false, opener, &SessionOptions::exact,
              !options.exact)
        ->setChecked(options.exact);

    QMenu& formats = *menu.addMenu(QMenu::tr("Cache format"));
    formats.setEnabled(!options.exact);
    for (const DType type : cacheTypes) {
        addOption(formats, QString::fromStdString(std::string(nameOf(type))), options.kvType == type, opener,
                  &SessionOptions::kvType, type);
    }
    if (const auto& open = opener.current(); open && !opener.isOpening()) {
        fillContextMenu(*menu.addMenu(QMenu::tr("Context")), opener, *open, chatTokens);
    }
}

void fillHelpMenu(QMenu& menu, const std::function<void()>& startTour) {
    QWidget* window = menu.parentWidget()->window();
    menu.addAction(QMenu::tr("Take the tour"), window, startTour);
    menu.addAction(QMenu::tr("Keys"), window, [window] { showKeys(window); });
    menu.addAction(QMenu::tr("About Lamella"), window, [window] { showAbout(window); });
}

} // namespace lamella
