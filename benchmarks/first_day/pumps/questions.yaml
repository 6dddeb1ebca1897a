- question: What were sales last quarter?
  sql: SELECT SUM(invNetAmt * curUsdRate) FROM INVHDR JOIN CSTMST ON cstCustNo = invCustNo JOIN CURRAT
    ON curCurCd = invCurCd AND curPerDt = CAST(date_trunc('month', invInvDt) AS DATE) WHERE (cstTestFlg
    = 'N' AND invVoidFlg = 'N') AND invInvDt BETWEEN DATE '2025-04-01' AND DATE '2025-06-30'
- question: Monthly revenue this year
  sql: SELECT CAST(date_trunc('month', invInvDt) AS DATE), SUM(invNetAmt * curUsdRate) FROM INVHDR
    JOIN CSTMST ON cstCustNo = invCustNo JOIN CURRAT ON curCurCd = invCurCd AND curPerDt = CAST(date_trunc('month',
    invInvDt) AS DATE) WHERE (cstTestFlg = 'N' AND invVoidFlg = 'N') AND invInvDt BETWEEN DATE '2025-01-01'
    AND DATE '2025-06-30' GROUP BY 1
- question: Top 10 customers by revenue in 2024
  sql: SELECT cstName, SUM(invNetAmt * curUsdRate) FROM INVHDR JOIN CSTMST ON cstCustNo = invCustNo
    JOIN CURRAT ON curCurCd = invCurCd AND curPerDt = CAST(date_trunc('month', invInvDt) AS DATE)
    WHERE (cstTestFlg = 'N' AND invVoidFlg = 'N') AND invInvDt BETWEEN DATE '2024-01-01' AND DATE
    '2024-12-31' GROUP BY 1 ORDER BY 2 DESC LIMIT 10
- question: Sales by region this year
  sql: SELECT rgnDesc, SUM(invNetAmt * curUsdRate) FROM INVHDR JOIN CSTMST ON cstCustNo = invCustNo
    JOIN CURRAT ON curCurCd = invCurCd AND curPerDt = CAST(date_trunc('month', invInvDt) AS DATE)
    JOIN RGNMST ON rgnRgnCd = cstRgnCd WHERE (cstTestFlg = 'N' AND invVoidFlg = 'N') AND invInvDt
    BETWEEN DATE '2025-01-01' AND DATE '2025-06-30' GROUP BY 1
- question: How much revenue came from mining customers in 2024?
  sql: SELECT SUM(invNetAmt * curUsdRate) FROM INVHDR JOIN CSTMST ON cstCustNo = invCustNo JOIN CURRAT
    ON curCurCd = invCurCd AND curPerDt = CAST(date_trunc('month', invInvDt) AS DATE) WHERE (cstTestFlg
    = 'N' AND invVoidFlg = 'N') AND cstIndustry = 'Mining' AND invInvDt BETWEEN DATE '2024-01-01'
    AND DATE '2024-12-31'
- question: What was order intake last month?
  sql: SELECT SUM(olnQty * olnUnitPrc * curUsdRate) FROM ORDHDR JOIN CSTMST ON cstCustNo = ordCustNo
    JOIN ORDLIN ON olnOrdNo = ordOrdNo JOIN CURRAT ON curCurCd = ordCurCd AND curPerDt = CAST(date_trunc('month',
    ordEntDt) AS DATE) WHERE cstTestFlg = 'N' AND olnDelFlg = 'N' AND ordStat <> 'X' AND ordEntDt
    BETWEEN DATE '2025-06-01' AND DATE '2025-06-30'
- question: Bookings by product family this year
  sql: SELECT itmFamily, SUM(olnQty * olnUnitPrc * curUsdRate) FROM ORDHDR JOIN CSTMST ON cstCustNo
    = ordCustNo JOIN ORDLIN ON olnOrdNo = ordOrdNo JOIN CURRAT ON curCurCd = ordCurCd AND curPerDt
    = CAST(date_trunc('month', ordEntDt) AS DATE) JOIN ITMMST ON itmItemNo = olnItemNo WHERE cstTestFlg
    = 'N' AND olnDelFlg = 'N' AND ordStat <> 'X' AND ordEntDt BETWEEN DATE '2025-01-01' AND DATE '2025-06-30'
    GROUP BY 1
- question: Top 3 reps by bookings last quarter
  sql: SELECT empName, SUM(olnQty * olnUnitPrc * curUsdRate) FROM ORDHDR JOIN CSTMST ON cstCustNo
    = ordCustNo JOIN ORDLIN ON olnOrdNo = ordOrdNo JOIN CURRAT ON curCurCd = ordCurCd AND curPerDt
    = CAST(date_trunc('month', ordEntDt) AS DATE) JOIN EMPMST ON empEmpNo = ordSlsRep WHERE cstTestFlg
    = 'N' AND olnDelFlg = 'N' AND ordStat <> 'X' AND ordEntDt BETWEEN DATE '2025-04-01' AND DATE '2025-06-30'
    GROUP BY 1 ORDER BY 2 DESC LIMIT 3
- question: How big is the backlog?
  sql: SELECT SUM(olnQty * olnUnitPrc * curUsdRate) FROM ORDHDR JOIN CSTMST ON cstCustNo = ordCustNo
    JOIN ORDLIN ON olnOrdNo = ordOrdNo JOIN CURRAT ON curCurCd = ordCurCd AND curPerDt = CAST(date_trunc('month',
    ordEntDt) AS DATE) WHERE cstTestFlg = 'N' AND olnDelFlg = 'N' AND ordStat = 'O'
- question: How many orders did we take in March 2025?
  sql: SELECT COUNT(*) FROM ORDHDR JOIN CSTMST ON cstCustNo = ordCustNo WHERE cstTestFlg = 'N' AND
    ordStat <> 'X' AND ordEntDt BETWEEN DATE '2025-03-01' AND DATE '2025-03-31'
- question: How many orders were cancelled this year?
  sql: SELECT COUNT(*) FROM ORDHDR JOIN CSTMST ON cstCustNo = ordCustNo WHERE cstTestFlg = 'N' AND
    ordStat = 'X' AND ordCanDt BETWEEN DATE '2025-01-01' AND DATE '2025-06-30'
- question: How many submersible units did we ship this year?
  sql: SELECT SUM(olnQty) FROM ORDHDR JOIN CSTMST ON cstCustNo = ordCustNo JOIN ORDLIN ON olnOrdNo
    = ordOrdNo JOIN ITMMST ON itmItemNo = olnItemNo WHERE cstTestFlg = 'N' AND olnDelFlg = 'N' AND
    itmFamily = 'Submersible' AND ordShipDt BETWEEN DATE '2025-01-01' AND DATE '2025-06-30'
- question: On-time shipment rate by plant this year
  sql: SELECT pltName, AVG(CASE WHEN ordShipDt <= ordPromDt THEN 1.0 ELSE 0 END) FROM ORDHDR JOIN
    CSTMST ON cstCustNo = ordCustNo JOIN PLTMST ON pltPlantCd = ordPlantCd WHERE cstTestFlg = 'N'
    AND ordShipDt BETWEEN DATE '2025-01-01' AND DATE '2025-06-30' GROUP BY 1
- question: What was our average lead time last quarter?
  sql: SELECT AVG(ordShipDt - ordEntDt) FROM ORDHDR JOIN CSTMST ON cstCustNo = ordCustNo WHERE cstTestFlg
    = 'N' AND ordShipDt BETWEEN DATE '2025-04-01' AND DATE '2025-06-30'
- question: What do customers owe us right now?
  sql: SELECT SUM((invNetAmt + invTaxAmt) * curUsdRate) FROM INVHDR JOIN CSTMST ON cstCustNo = invCustNo
    JOIN CURRAT ON curCurCd = invCurCd AND curPerDt = CAST(date_trunc('month', invInvDt) AS DATE)
    WHERE (cstTestFlg = 'N' AND invVoidFlg = 'N') AND invPaidDt IS NULL
- question: How much of our receivables is overdue, in dollars?
  sql: SELECT SUM((invNetAmt + invTaxAmt) * curUsdRate) FROM INVHDR JOIN CSTMST ON cstCustNo = invCustNo
    JOIN CURRAT ON curCurCd = invCurCd AND curPerDt = CAST(date_trunc('month', invInvDt) AS DATE)
    WHERE (cstTestFlg = 'N' AND invVoidFlg = 'N') AND invPaidDt IS NULL AND invDueDt < DATE '2025-07-01'
- question: Units in stock at each plant
  sql: SELECT pltName, SUM(stkQtyOH) FROM STKBAL JOIN PLTMST ON pltPlantCd = stkPlantCd WHERE stkBalDt
    = DATE '2025-06-30' GROUP BY 1
- question: What was our stock worth at the end of 2024?
  sql: SELECT SUM(stkQtyOH * icsStdCost) FROM STKBAL JOIN ITMCST ON icsItemNo = stkItemNo WHERE stkBalDt
    BETWEEN icsEffDt AND icsExpDt AND stkBalDt = DATE '2024-12-31'
- question: What's the standard cost of Model 012 today?
  sql: SELECT icsStdCost FROM ITMCST JOIN ITMMST ON itmItemNo = icsItemNo WHERE itmDesc = 'Model 012'
    AND DATE '2025-07-01' BETWEEN icsEffDt AND icsExpDt
- question: Production output by month this year
  sql: SELECT CAST(date_trunc('month', wkoCmpDt) AS DATE), SUM(wkoGoodQty) FROM WRKORD WHERE wkoStat
    = 'C' AND wkoCmpDt BETWEEN DATE '2025-01-01' AND DATE '2025-06-30' GROUP BY 1
- question: Scrap rate by plant in 2024
  sql: SELECT pltName, SUM(wkoScrapQty) * 1.0 / SUM(wkoGoodQty + wkoScrapQty) FROM WRKORD JOIN PLTMST
    ON pltPlantCd = wkoPlantCd WHERE wkoStat = 'C' AND wkoCmpDt BETWEEN DATE '2024-01-01' AND DATE
    '2024-12-31' GROUP BY 1
- question: How many work orders did North Works complete last month?
  sql: SELECT COUNT(*) FROM WRKORD JOIN PLTMST ON pltPlantCd = wkoPlantCd WHERE pltName = 'North Works'
    AND wkoStat = 'C' AND wkoCmpDt BETWEEN DATE '2025-06-01' AND DATE '2025-06-30'
- question: Top 5 suppliers by spend this year
  sql: SELECT vndName, SUM(purUsdAmt) FROM PURORD JOIN VNDMST ON vndVendNo = purVendNo WHERE purStat
    <> 'X' AND purPoDt BETWEEN DATE '2025-01-01' AND DATE '2025-06-30' GROUP BY 1 ORDER BY 2 DESC
    LIMIT 5
- question: What did we spend on castings in 2024?
  sql: SELECT SUM(purUsdAmt) FROM PURORD JOIN VNDMST ON vndVendNo = purVendNo WHERE purStat <> 'X'
    AND vndCommodity = 'Castings' AND purPoDt BETWEEN DATE '2024-01-01' AND DATE '2024-12-31'
- question: What has warranty cost us this year?
  sql: SELECT SUM(wclUsdAmt) FROM WARCLM JOIN CSTMST ON cstCustNo = wclCustNo WHERE cstTestFlg = 'N'
    AND wclStat = 'A' AND wclClaimDt BETWEEN DATE '2025-01-01' AND DATE '2025-06-30'
- question: Number of warranty claims by cause in 2024
  sql: SELECT wclCause, COUNT(*) FROM WARCLM JOIN CSTMST ON cstCustNo = wclCustNo WHERE cstTestFlg
    = 'N' AND wclClaimDt BETWEEN DATE '2024-01-01' AND DATE '2024-12-31' GROUP BY 1
- question: How many customers do we have in each industry?
  sql: SELECT cstIndustry, COUNT(*) FROM CSTMST WHERE cstTestFlg = 'N' GROUP BY 1
- question: Average list price by product family
  sql: SELECT itmFamily, AVG(itmListPrc) FROM ITMMST GROUP BY 1
- question: Which 3 models have the highest list price?
  sql: SELECT itmDesc, itmListPrc FROM ITMMST ORDER BY 2 DESC LIMIT 3
- question: How many motor suppliers do we have?
  sql: SELECT COUNT(*) FROM VNDMST WHERE vndCommodity = 'Motors'
