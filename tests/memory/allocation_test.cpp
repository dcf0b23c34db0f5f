#include "memory/allocations.h"
#include "support/suite.h"

class AllocationTest : public QObject {
    Q_OBJECT

private slots:
    void plannedIsAllocatedOnTheProcessor() { lamella::test::verifyPlannedIsAllocated("cpu", 50); }
};

LAMELLA_SUITE(AllocationTest);
#include "allocation_test.moc"
