shared float subgroupTotals[MOST_SUBGROUPS];

// Every thread calls it, once.
float workgroupSum(float value) {
    value = subgroupAdd(value);
    if (subgroupElect()) {
        subgroupTotals[gl_SubgroupID] = value;
    }
    barrier();
    float total = 0;
    for (uint subgroup = 0; subgroup < gl_NumSubgroups; ++subgroup) {
        total += subgroupTotals[subgroup];
    }
    return total;
}
