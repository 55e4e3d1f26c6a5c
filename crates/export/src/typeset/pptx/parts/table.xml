<p:graphicFrame>
  <p:nvGraphicFramePr>
    <p:cNvPr id="{id}" name="Table {id}"/><p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr><p:nvPr/>
  </p:nvGraphicFramePr>
  {place}
  <a:graphic>
    <a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table">
      <a:tbl><a:tblPr rtl="{is_leftwards}" firstRow="1"/><a:tblGrid>{columns}</a:tblGrid>{rows}</a:tbl>
    </a:graphicData>
  </a:graphic>
</p:graphicFrame>
