#pragma once

#include "lab/pair_job.h"

#include <QPushButton>

#include <optional>

namespace lamella {

/// Chooses the model that the open one is measured against, and runs work on the two.
class SecondModel : public QPushButton {
    Q_OBJECT

public:
    explicit SecondModel(Workbench& bench);

    /// A MODEL argument, or empty for the open model itself. Opening another model sets it back to that, or
    /// for a sample to the other sample.
    const QString& name() const { return name_; }
    void setName(const QString& name);
    /// Whether it comes with Lamella or is open, so that a tool may load it unasked.
    bool isAtHand() const;
    /// With none, it has the open model's cache format.
    void setCacheType(std::optional<DType> type) { cacheType_ = type; }

    /// A model must be open.
    PairChoice choice() const;
    /// `runOnPair`, with the open model and this one.
    template <class Work, class Done>
    void run(JobStrip& strip, const QString& title, std::size_t tokens, const Work& work, const Done& done) {
        runOnPair(bench_, strip, title, choice(), tokens, work, done);
    }

signals:
    /// The user chose another.
    void changed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void followOpenModel();
    void fillMenu(QMenu& menu);

    Workbench& bench_;
    QString name_;
    std::filesystem::path openFolder_;
    std::optional<DType> cacheType_;
};

} // namespace lamella
